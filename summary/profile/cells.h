// Sums of calls, by what they did, to which file and from where. Zero-initialise to start.
#pragma once

#include "summary/labels.h"
#include "summary/profile/profile.h"

struct cell_key {
    uint32_t kind;
    label syscall, line, file;
    uint32_t thread; // a party, where that matters
};

struct amount {
    uint64_t calls, errors, time, bytes;
};

struct cell {
    struct cell_key key;
    label function;
    uint32_t file_count;
    struct amount amount;
    uint64_t file_time; // of `key.file` alone
};

enum { RECENT_CELLS = 16 };

struct cells {
    struct interner keys;
    struct cell *items;            // as many as there are keys
    uint32_t recent[RECENT_CELLS]; // by syscall: the cell that was looked up last
};

static inline void amount_add(struct amount *into, const struct amount *more) {
    into->calls += more->calls;
    into->errors += more->errors;
    into->time += more->time;
    into->bytes += more->bytes;
}

// Valid until the next new cell.
struct cell *cell_at(struct cells *cells, const struct cell_key *key);
// Adds `more` to the cell that sums all files of its kind, call and line.
void cells_add_across_files(struct cells *cells, const struct cell *more);
// No cell may be looked up afterwards.
void cells_sort_by_time(struct cells *cells);
struct operation cell_operation(const struct cell *cell, const struct labels *labels);
void cells_free(struct cells *cells);
