// The table of -c, laid out as strace does.
#pragma once

#include "base/buffer.h"
#include "base/parse.h"
#include "summary/counts.h"

enum count_column {
    COUNT_COLUMN_PERCENT,
    COUNT_COLUMN_TOTAL,
    COUNT_COLUMN_SHORTEST,
    COUNT_COLUMN_LONGEST,
    COUNT_COLUMN_AVERAGE,
    COUNT_COLUMN_WALL_TOTAL,
    COUNT_COLUMN_WALL_SHORTEST,
    COUNT_COLUMN_WALL_LONGEST,
    COUNT_COLUMN_WALL_AVERAGE,
    COUNT_COLUMN_CALLS,
    COUNT_COLUMN_ERRORS,
    COUNT_COLUMN_NAME,
    COUNT_COLUMN_NONE, // as a sort key: by syscall number
};

extern const struct keyword count_column_keywords[];

// Zero-initialised, it is the usual table.
struct count_layout {
    enum count_column sort_key;
    enum count_column columns[COUNT_COLUMN_NONE];
    size_t column_count;
};

bool count_layout_parse_sort_key(struct count_layout *layout, const char *text,
                                 struct error *error);
bool count_layout_parse_columns(struct count_layout *layout, const char *text, struct error *error);

// A table for each ABI that made calls.
void count_table_render(struct buffer *out, struct sink *counts, const struct count_layout *layout);
