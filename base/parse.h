// Numbers, times, keywords and lists as users write them.
#pragma once

#include "base/diag.h"

// Decimal digits only.
bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                  struct error *error);

// "1.5s", "50ms", "3us" or "7ns". A bare number means microseconds.
bool parse_duration(const char *text, uint64_t *ns, struct error *error);

struct keyword {
    const char *name; // null ends a list
    unsigned value;
};

// Ignores letter case. Null if `text` is none of them.
const struct keyword *find_keyword(const char *text, const struct keyword *keywords);
// The same, with an error that offers the nearest keyword, or else all of them.
bool parse_keyword(const char *text, const struct keyword *keywords, unsigned *value,
                   struct error *error);

// Fails with "unknown KIND 'WORD'", and the nearest of `names` if one is near.
bool fail_unknown(struct error *error, const char *kind, const char *word, const char *const *names,
                  size_t count);

typedef bool item_parser(void *context, const char *item, struct error *error);

// Parses each non-empty item between `separators`. There must be at least one.
bool parse_list(const char *text, const char *separators, item_parser *parse, void *context,
                struct error *error);

// "[!]{all|none|ITEM,...}". Sets `inverted` if the set is everything but the items.
bool parse_set(const char *text, item_parser *parse, void *context, bool *inverted,
               struct error *error);

// A set of keywords whose values are bits.
bool parse_keyword_set(const char *text, const struct keyword *keywords, unsigned *bits,
                       struct error *error);
