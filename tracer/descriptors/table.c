#include "tracer/descriptors/table.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_TABLE = 16, LARGEST_TABLE = 1 << 20 };

void table_put(struct table *table, struct handles *handles, int fd, struct handle *handle) {
    if ((uint32_t)fd >= table->size) {
        if (!handle || (uint32_t)fd >= LARGEST_TABLE) {
            handle_release(handles, handle);
            return;
        }
        uint32_t size = MAX(table->size, SMALLEST_TABLE);
        while (size <= (uint32_t)fd)
            size *= 2;
        table->slots = xreallocarray(table->slots, size, sizeof *table->slots);
        memset(table->slots + table->size, 0, (size - table->size) * sizeof *table->slots);
        table->size = size;
    }
    handle_release(handles, table->slots[fd]);
    table->slots[fd] = handle;
}

void table_close(struct table *table, struct handles *handles, uint32_t first, uint32_t last) {
    for (uint32_t fd = first; fd <= last && fd < table->size; fd++)
        table_put(table, handles, (int)fd, nullptr);
}

struct table *table_copy(const struct table *table) {
    struct table *copy = NEW(struct table);
    copy->references = 1;
    for (uint32_t fd = table->size; fd-- > 0;)
        if (table->slots[fd])
            table_put(copy, nullptr, (int)fd, handle_share(table->slots[fd]));
    return copy;
}

void table_release(struct table *table, struct handles *handles) {
    if (--table->references > 0)
        return;
    table_close(table, handles, 0, UINT32_MAX);
    free(table->slots);
    free(table);
}
