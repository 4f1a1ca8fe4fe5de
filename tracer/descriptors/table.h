// A descriptor table, which tasks may share.
#pragma once

#include "tracer/descriptors/handles.h"

struct table {
    struct handle **slots;
    uint32_t size;
    uint32_t references;
};

// Null if it is closed, or unknown.
static inline struct handle *table_get(const struct table *table, int fd) {
    return (uint32_t)fd < table->size ? table->slots[fd] : nullptr;
}

// Takes over the reference. A descriptor past the kernel's default limit stays unknown.
void table_put(struct table *table, struct handles *handles, int fd, struct handle *handle);
void table_close(struct table *table, struct handles *handles, uint32_t first, uint32_t last);

struct table *table_copy(const struct table *table);
void table_release(struct table *table, struct handles *handles);
