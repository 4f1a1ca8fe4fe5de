// Numbers as text, for paths that are too hot for printf. Each writes at `at`, which has room for
// DIGITS_ROOM bytes, and returns the end.
#pragma once

#include "base/common.h"

#include <endian.h>
#include <string.h>

enum { DIGITS_ROOM = 24, EIGHT_DIGITS_LIMIT = 100000000 };

// The eight digits of a number below 10^8, a byte each, with the first in the lowest.
static inline uint64_t eight_digits(uint32_t number) {
    // Each step divides all parts at once, by multiplying with a reciprocal.
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    return tens | (twos - 10 * tens) << 8;
}

// The last `count` of them, from 1 to 8.
static inline char *put_last_digits(char *at, uint64_t digits, unsigned count) {
    unsigned skipped = (8 - count) % 8;
    uint64_t text = htole64((digits | UINT64_C(0x3030303030303030)) >> 8 * skipped);
    memcpy(at, &text, sizeof text);
    return at + count;
}

// A number below 10^8, with zeros in front up to `least` digits, which is at most 8.
static inline char *put_short_decimal(char *at, uint32_t number, unsigned least) {
    uint64_t digits = eight_digits(number);
    unsigned needed = number ? 8 - (unsigned)__builtin_ctzll(digits) / 8 : 1;
    return put_last_digits(at, digits, MAX(needed, least));
}

// The same for any number, and up to DIGITS_ROOM digits.
char *put_padded_decimal(char *at, uint64_t number, unsigned least);

static inline char *put_decimal(char *at, uint64_t number) {
    if (number < 10) {
        *at = (char)('0' + number);
        return at + 1;
    }
    if (UNLIKELY(number >= EIGHT_DIGITS_LIMIT))
        return put_padded_decimal(at, number, 0);
    return put_short_decimal(at, (uint32_t)number, 0);
}

// A fraction of a second.
static inline char *put_nine_digits(char *at, uint32_t number) {
    *at = (char)('0' + number / EIGHT_DIGITS_LIMIT);
    return put_last_digits(at + 1, eight_digits(number % EIGHT_DIGITS_LIMIT), 8);
}

static inline unsigned significant_bits(uint64_t number) {
    return 64 - (unsigned)__builtin_clzll(number | 1);
}

// Hexadecimal has 4 `bits` to a digit, and octal 3.
static inline char *put_binary_digits(char *at, uint64_t number, unsigned bits, unsigned least) {
    unsigned count = MAX((significant_bits(number) + bits - 1) / bits, least);
    for (char *digit = at + count; digit > at; number >>= bits)
        *--digit = "0123456789abcdef"[number & ((1U << bits) - 1)];
    return at + count;
}
