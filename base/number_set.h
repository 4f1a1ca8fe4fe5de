// Sets of small numbers: descriptors, signals, errors. Zero-initialised, one is empty.
#pragma once

#include "base/dense.h"
#include "base/diag.h"

struct number_set {
    DENSE_ARRAY(bool) listed;
    bool inverted;
};

static inline bool number_set_has(const struct number_set *set, int number) {
    if (number < 0)
        return false;
    return ((size_t)number < set->listed.count && set->listed.items[number]) != set->inverted;
}

typedef bool number_parser(const char *text, int *number, struct error *error);

// Replaces `set` with "[!]{all|none|ITEM,...}".
bool number_set_parse(struct number_set *set, const char *text, number_parser *parse,
                      struct error *error);
bool number_set_parse_descriptors(struct number_set *set, const char *text, struct error *error);
void number_set_free(struct number_set *set);
