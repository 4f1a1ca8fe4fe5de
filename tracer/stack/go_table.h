// The table that Go's runtime unwinds itself with, from Go 1.18 on. Stripping leaves it in place.
#pragma once

#include "tracer/stack/image.h"

struct go_table {
    struct bytes names, units, files, values, functions;
    struct bytes function_data; // empty if it was not found
    uint64_t function_count;    // 0 if the file has no table
    uint64_t text_start;
    uint8_t instruction_unit;
    const struct go_layout *layout;
};

struct go_position {
    const char *function, *file; // may be null
    uint32_t line;
    uint64_t function_start; // of the real function
    uint64_t inlined_at;     // an address that stands for the call, if `function` was inlined; or 0
    int32_t frame_size; // below the return address; negative if no caller can be found from here
};

void go_table_load(struct go_table *table, const struct image *image);
bool go_table_find(const struct go_table *table, uint64_t address, struct go_position *position);
