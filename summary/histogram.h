// The spread of durations, to within about 3%. Zero-initialise to start.
//
// A few values take no memory beyond the struct, and any number take at most 6 KiB.
#pragma once

#include "base/common.h"

enum { HISTOGRAM_FEW = 8, HISTOGRAM_SOME = 1024 };

struct histogram {
    uint64_t count;
    union {
        uint16_t few[HISTOGRAM_FEW]; // the bucket of each value
        uint16_t *some;              // the same, up to HISTOGRAM_SOME
        uint64_t *buckets;           // a count for each bucket
    };
};

void histogram_add(struct histogram *histogram, uint64_t value);
void histogram_merge(struct histogram *into, const struct histogram *more);
// The least value that `percent` of them do not exceed; 0 if there are none.
uint64_t histogram_percentile(const struct histogram *histogram, unsigned percent);
void histogram_free(struct histogram *histogram);
