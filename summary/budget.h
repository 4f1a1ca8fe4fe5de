// Limits on what a run may do, such as "read<=20" or "fsync.time<1s".
#pragma once

#include "summary/labels.h"
#include "syscalls/set.h"

enum metric { METRIC_CALLS, METRIC_ERRORS, METRIC_BYTES, METRIC_TIME };

struct budget {
    const char *text;
    struct syscall_set calls;
    enum metric metric;
    uint64_t least, most; // time in nanoseconds
};

const char *metric_name(enum metric metric);
// `text` must outlive the budget.
bool budget_parse(struct budget *budget, const char *text, struct error *error);

struct budget_site {
    const char *line, *function; // the program's bytes
    uint64_t spent;
};

enum { BUDGET_WORST_SITES = 5 };

struct budget_result {
    const struct budget *budget;
    uint64_t spent;
    bool met;
    struct budget_site worst[BUDGET_WORST_SITES];
    size_t worst_count;
};

// `budgets` must outlive the sink.
struct sink *budgets_open(const struct budget *budgets, size_t count, uint64_t overhead);
// Valid until the next event.
struct budget_result budgets_result(struct sink *sink, size_t index);
// Whether any call at all reached the sink.
bool budgets_saw_calls(struct sink *sink);
