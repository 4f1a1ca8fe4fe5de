// Numbers each distinct run of bytes, densely from 0. Zero-initialise to start.
//
// A summary may hold millions, and uthash would add 56 bytes to each.
#pragma once

#include "base/buffer.h"

struct interner {
    struct buffer bytes; // each entry, with a NUL after it
    size_t *ends;        // by id
    uint32_t count;
    uint32_t mask;
    struct interner_slot *slots;
};

// A new entry gets the id `count`.
uint32_t intern(struct interner *interner, const void *bytes, size_t length);

bool interner_has(const struct interner *interner, const void *bytes, size_t length);

// Valid until the next new entry, and not aligned.
static inline const char *interned(const struct interner *interner, uint32_t id) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): an id implies an entry
    return interner->bytes.data + (id ? interner->ends[id - 1] : 0);
}

// Leaves it empty.
void interner_free(struct interner *interner);
