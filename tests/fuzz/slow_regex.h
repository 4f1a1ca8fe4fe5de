// Keeps out inputs that would time the C library's regcomp, which takes for ever over nested
// repeats.
#pragma once

#include <stdint.h>
#include <string.h>

static inline bool may_hold_slow_regex(const uint8_t *data, size_t size) {
    return memchr(data, '/', size) &&
           (memchr(data, '{', size) || memchr(data, '+', size) || memchr(data, '*', size));
}
