// Allocation that cannot return null, and scope-bound clean-up.
#pragma once

#include "base/common.h"

void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

#define NEW(type) ((type *)xcalloc(1, sizeof(type)))

// Adds an element to a heap array, which doubles whenever `count` reaches a power of two.
#define APPEND(array, count, ...)                                                                  \
    ((array) = grow_for_append(array, count, sizeof(typeof(*(array)))),                            \
     (array)[(count)++] = (__VA_ARGS__))
void *grow_for_append(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

void free_pointer(void *pointer_to_pointer);
void close_descriptor(const int *fd);
#define AUTO_FREE __attribute__((cleanup(free_pointer)))
#define AUTO_CLOSE __attribute__((cleanup(close_descriptor)))
