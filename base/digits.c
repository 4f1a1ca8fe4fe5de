#include "base/digits.h"

char *put_padded_decimal(char *at, uint64_t number, unsigned least) {
    uint32_t groups[DIGITS_ROOM / 8];
    size_t count = 0;
    for (; number >= EIGHT_DIGITS_LIMIT || least > 8; number /= EIGHT_DIGITS_LIMIT) {
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `least` fits in DIGITS_ROOM
        groups[count++] = (uint32_t)(number % EIGHT_DIGITS_LIMIT);
        least -= MIN(least, 8);
    }
    at = put_short_decimal(at, (uint32_t)number, least);
    while (count)
        at = put_last_digits(at, eight_digits(groups[--count]), 8);
    return at;
}
