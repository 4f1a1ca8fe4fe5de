#include "summary/profile/cells.h"

#include "base/alloc.h"

#include <stdlib.h>

static NEVER_INLINE uint32_t find_or_add(struct cells *cells, const struct cell_key *key) {
    uint32_t count = cells->keys.count;
    uint32_t index = intern(&cells->keys, key, sizeof *key);
    if (index == count)
        APPEND(cells->items, count, (struct cell){.key = *key});
    return index;
}

// A loop makes the same few calls over and over, and those need no hashing.
struct cell *cell_at(struct cells *cells, const struct cell_key *key) {
    uint32_t *recent = &cells->recent[key->syscall % RECENT_CELLS];
    if (!cells->keys.count || memcmp(interned(&cells->keys, *recent), key, sizeof *key) != 0)
        *recent = find_or_add(cells, key);
    return &cells->items[*recent];
}

void cells_add_across_files(struct cells *cells, const struct cell *more) {
    struct cell_key key = more->key;
    key.file = NO_LABEL;
    struct cell *cell = cell_at(cells, &key);
    amount_add(&cell->amount, &more->amount);
    cell->function = more->function;
    cell->file_count += more->key.file != NO_LABEL;
    if (more->key.file && more->amount.time >= cell->file_time) {
        cell->key.file = more->key.file;
        cell->file_time = more->amount.time;
    }
}

static int compare_times(const void *left, const void *right) {
    uint64_t a = ((const struct cell *)left)->amount.time;
    uint64_t b = ((const struct cell *)right)->amount.time;
    return (a < b) - (a > b);
}

void cells_sort_by_time(struct cells *cells) {
    if (cells->items)
        qsort(cells->items, cells->keys.count, sizeof *cells->items, compare_times);
}

struct operation cell_operation(const struct cell *cell, const struct labels *labels) {
    return (struct operation){
        .syscall = label_text(labels, cell->key.syscall),
        .file = label_text(labels, cell->key.file),
        .file_count = MAX(cell->file_count, (uint32_t)(cell->key.file != NO_LABEL)),
        .line = label_text(labels, cell->key.line),
        .calls = cell->amount.calls,
        .errors = cell->amount.errors,
        .time = cell->amount.time,
        .bytes = cell->amount.bytes,
    };
}

void cells_free(struct cells *cells) {
    interner_free(&cells->keys);
    free(cells->items);
}
