// Summaries as JSON, in the format that docs/summaries.md describes. Users store these documents:
// add members, and never change one.
#pragma once

#include "base/buffer.h"
#include "summary/budget.h"
#include "summary/comparison.h"
#include "summary/intervals.h"
#include "summary/profile/profile.h"

struct run_facts {
    char *const *command;
    uint64_t started; // nanoseconds since the epoch
    uint64_t wall;
    struct run_end end;
};

struct document {
    const struct run_facts *run;
    const struct groups *groups;
    enum group_order order;
    const struct stored *runs;     // may be null; stands in for the groups and the run's times
    const struct profile *profile; // may be null
    const struct budget_result *budgets;
    size_t budget_count;
};

// Each writes one line.
void document_write(struct buffer *out, const struct document *document);
void interval_write(struct buffer *out, const struct interval *interval, enum group_order order);
void comparison_write(struct buffer *out, const struct comparison *comparison);
