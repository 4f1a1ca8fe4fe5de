#include "base/number_set.h"

#include "base/parse.h"

#include <stdlib.h>

struct parsing {
    struct number_set *set;
    number_parser *parse;
};

static bool add_number(void *context, const char *item, struct error *error) {
    struct parsing *parsing = context;
    int number;
    if (!parsing->parse(item, &number, error))
        return false;
    *DENSE_AT(parsing->set->listed, (size_t)number) = true;
    return true;
}

bool number_set_parse(struct number_set *set, const char *text, number_parser *parse,
                      struct error *error) {
    number_set_free(set);
    return parse_set(text, add_number, &(struct parsing){set, parse}, &set->inverted, error);
}

static bool parse_descriptor(const char *text, int *fd, struct error *error) {
    enum { MOST = 1 << 20 }; // the kernel's default for fs.nr_open
    uint64_t number = 0;
    bool valid = parse_number(text, 0, MOST, &number, error);
    *fd = (int)number;
    return valid;
}

bool number_set_parse_descriptors(struct number_set *set, const char *text, struct error *error) {
    return number_set_parse(set, text, parse_descriptor, error);
}

void number_set_free(struct number_set *set) {
    free(set->listed.items);
    *set = (struct number_set){};
}
