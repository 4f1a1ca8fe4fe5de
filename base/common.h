// Small macros that every folder uses.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> // MIN, MAX, roundup

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

constexpr uint64_t NS_PER_US = 1000;
constexpr uint64_t NS_PER_MS = 1'000'000;
constexpr uint64_t NS_PER_S = 1'000'000'000;
