// Numbers as text, for paths that are too hot for printf. Each writes at `at`, which has room for
// DIGITS_ROOM bytes, and returns the end.
#pragma once

#include "base/common.h"

#include <string.h>

enum { DIGITS_ROOM = 24 };

extern const char digit_pairs[];
extern const uint64_t powers_of_ten[20];

// The last `count` digits, with zeros in front if need be.
static inline char *put_fixed_decimal(char *at, uint64_t number, unsigned count) {
    unsigned left = count;
    for (; left >= 2; left -= 2, number /= 100)
        memcpy(at + left - 2, digit_pairs + number % 100 * 2, 2);
    if (left)
        *at = (char)('0' + number % 10);
    return at + count;
}

// A fraction of a second.
static inline char *put_nine_digits(char *at, uint32_t number) {
    uint32_t high = number / 100000;
    uint32_t low = number % 100000;
    memcpy(at, digit_pairs + (size_t)(high / 100) * 2, 2);
    memcpy(at + 2, digit_pairs + (size_t)(high % 100) * 2, 2);
    memcpy(at + 4, digit_pairs + (size_t)(low / 1000) * 2, 2);
    memcpy(at + 6, digit_pairs + (size_t)(low / 10 % 100) * 2, 2);
    at[8] = (char)('0' + low % 10);
    return at + 9;
}

static inline unsigned significant_bits(uint64_t number) {
    return 64 - (unsigned)__builtin_clzll(number | 1);
}

static inline unsigned decimal_length(uint64_t number) {
    unsigned estimate = significant_bits(number) * 1233 >> 12; // log10(2) is about 1233 / 4096
    return estimate + ((number | 1) >= powers_of_ten[estimate]);
}

static inline char *put_decimal(char *at, uint64_t number) {
    if (number >= 10)
        return put_fixed_decimal(at, number, decimal_length(number));
    *at = (char)('0' + number);
    return at + 1;
}

// Hexadecimal has 4 `bits` to a digit, and octal 3.
static inline char *put_binary_digits(char *at, uint64_t number, unsigned bits, unsigned least) {
    unsigned count = MAX((significant_bits(number) + bits - 1) / bits, least);
    for (char *digit = at + count; digit > at; number >>= bits)
        *--digit = "0123456789abcdef"[number & ((1U << bits) - 1)];
    return at + count;
}
