// The text of single values.
#pragma once

#include "base/digits.h"
#include "output/text_call.h"
#include "syscalls/value.h"

enum { TEXT_NUMBER_ROOM = 2 * DIGITS_ROOM };

char *text_put_padded(char *at, enum radix radix, uint64_t number, unsigned digits);

static inline char *text_put_number(char *at, enum radix radix, uint64_t number, unsigned digits) {
    if (LIKELY(radix <= RADIX_SIGNED && number < EIGHT_DIGITS_LIMIT && !digits))
        return put_decimal(at, number);
    return text_put_padded(at, radix, number, digits);
}

static inline void text_append_number(struct buffer *out, enum radix radix, uint64_t number) {
    buffer_commit(out, text_put_number(buffer_reserve(out, TEXT_NUMBER_ROOM), radix, number, 0));
}

// In decimal, right-aligned in `width`.
void text_append_aligned(struct buffer *out, uint64_t number, size_t width);

// A VALUE_CONSTANT or VALUE_UNKNOWN.
void text_append_constant(struct buffer *out, const struct value *value, enum constant_style style);
void text_append_flags(struct buffer *out, const struct value *value, enum constant_style style);
void text_append_date(struct buffer *out, const struct value *value);
// What follows a descriptor, and a pid.
void text_append_file(struct buffer *out, const struct file *file, const struct text_style *style);
void text_append_identity(struct buffer *out, const struct value *value,
                          const struct identities *identities, const struct text_style *style);
