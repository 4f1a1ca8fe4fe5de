// The memory that mmap, mremap and brk have added, over time and by stack. Zero-initialise to
// start.
//
// It is the sum over all processes, each of which counts what it mapped itself.
#pragma once

#include "base/dense.h"
#include "summary/labels.h"

struct holding {
    const struct stack *stack; // null if unknown
    uint64_t bytes;
};

struct memory_snapshot {
    uint64_t time; // since the run started
    uint64_t bytes;
    uint64_t highest;         // since the snapshot before
    struct holding *holdings; // null in most snapshots
    size_t holding_count;
};

enum { MEMORY_MOST_SNAPSHOTS = 200 };

struct footprint {
    DENSE_ARRAY(struct address_space) spaces; // by party
    DENSE_ARRAY(struct footprint_site) sites; // by stack
    uint64_t start, interval;
    uint64_t bytes, highest;
    uint64_t peak_number;
    // After EVENT_RUN_END these are whole: evenly spaced, and then one for the end.
    struct memory_snapshot snapshots[MEMORY_MOST_SNAPSHOTS + 1];
    size_t count;
    struct memory_snapshot peak;
};

// Needs every event, after `labels` has had it.
void footprint_follow(struct footprint *footprint, const struct labels *labels,
                      const struct event *event);
void footprint_free(struct footprint *footprint);
