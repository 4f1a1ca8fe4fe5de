// When each thread was in which call, in bounded memory: as calls grow many, short neighbours are
// merged. Zero-initialise to start.
#pragma once

#include "summary/labels.h"
#include "summary/profile/profile.h"

struct span {
    uint64_t start, end;
    uint64_t calls, time; // in it
    // Of the calls that took the most time, by a running vote.
    uint64_t lead;
    label syscall, file, error;
    enum activity activity;
};

struct lane {
    uint64_t start, end;
    uint64_t calls;
    struct span *spans;
    size_t count;
    bool exists, dropped;
};

struct timeline {
    DENSE_ARRAY(struct lane) lanes; // by party
    size_t lane_count, span_count;
    uint64_t grain; // no merged span is longer
};

struct lane *timeline_start_lane(struct timeline *timeline, uint32_t party);
void timeline_add(struct timeline *timeline, uint32_t party, const struct span *span);
// Drops all lanes but the `most` with the most calls.
void timeline_trim(struct timeline *timeline, size_t most);
void timeline_free(struct timeline *timeline);
