// Arrays indexed by a small id, which grow on first use and start zeroed.
#pragma once

#include "base/common.h"

#define DENSE_ARRAY(type)                                                                          \
    struct {                                                                                       \
        typeof(type) *items;                                                                       \
        size_t count;                                                                              \
    }

// A pointer to the element, valid until the array next grows. Evaluates `index` more than once.
#define DENSE_AT(array, index)                                                                     \
    (UNLIKELY((index) >= (array).count)                                                            \
         ? (void)((array).items = dense_grow((array).items, &(array).count, index,                 \
                                             sizeof(typeof(*(array).items))))                      \
         : (void)0,                                                                                \
     &(array).items[index])

void *dense_grow(void *items, size_t *count, size_t index, size_t size)
    __attribute__((returns_nonnull));
