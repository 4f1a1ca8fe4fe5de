// Remembers the text of sets of flags: a program uses few combinations, over and over.
#pragma once

#include "base/buffer.h"
#include "syscalls/value.h"

enum { FLAG_HASH_BITS = 6 };

struct flag_text {
    const struct constants *flags;
    uint64_t number;
    uint8_t radix, style, length;
    char text[96];
};

// Zero-initialise to start. It serves one speller.
struct flag_cache {
    struct flag_text pairs[1 << FLAG_HASH_BITS][2]; // the two latest of each hash
};

typedef void flag_speller(struct buffer *out, const struct value *value, uint8_t style);

void flag_cache_learn(struct buffer *out, const struct value *value, uint8_t style,
                      flag_speller *spell, struct flag_text pair[2]);

// Appends what `spell` would.
static inline void flag_cache_append(struct flag_cache *cache, flag_speller *spell,
                                     struct buffer *out, const struct value *value, uint8_t style) {
    uint64_t hash = (value->number ^ (uintptr_t)value->flags << 24) * UINT64_C(0x9e3779b97f4a7c15);
    struct flag_text *pair = cache->pairs[hash >> (64 - FLAG_HASH_BITS)];
    bool has_room = out->capacity - out->length > sizeof pair->text;
    for (const struct flag_text *known = pair; has_room && known < pair + 2; known++) {
        if (known->flags == value->flags && known->number == value->number &&
            known->radix == value->radix && known->style == style) {
            memcpy(out->data + out->length, known->text, sizeof known->text);
            out->length += known->length;
            return;
        }
    }
    flag_cache_learn(out, value, style, spell, pair);
}
