// What changed between two summaries.
#pragma once

#include "summary/stored.h"

struct comparison {
    const struct stored *before, *after; // with the same rows
    uint32_t *order; // rows whose counts changed first; then by the change in time
};

// Aligns the two, which must have the same grouping.
struct comparison comparison_make(struct stored *before, struct stored *after);
void comparison_free(struct comparison *comparison);

static inline enum significance comparison_significance(const struct comparison *comparison,
                                                        struct measure before,
                                                        struct measure after) {
    return measure_significance(before, comparison->before->runs, after, comparison->after->runs);
}
