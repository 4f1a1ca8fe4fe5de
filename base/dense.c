#include "base/dense.h"

#include "base/alloc.h"

#include <string.h>

void *dense_grow(void *items, size_t *count, size_t index, size_t size) {
    size_t new_count = MAX(2 * *count, index + 1);
    char *grown = xreallocarray(items, new_count, size);
    memset(grown + *count * size, 0, (new_count - *count) * size);
    *count = new_count;
    return grown;
}
