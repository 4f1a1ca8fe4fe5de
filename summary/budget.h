// Limits on what a run may do, such as "read<=20" or "fsync.time<1s".
#pragma once

#include "summary/labels.h"
#include "syscalls/set.h"
#include "syscalls/targets.h"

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

// One option that chooses calls by their files. If it matches none it may be a typo, under which
// any budget would be met.
struct file_filter {
    const char *name; // "-P data.db"
    struct targets targets;
};

// `budgets` and `filters` must outlive the sink.
struct sink *budgets_open(const struct budget *budgets, size_t count,
                          const struct file_filter *filters, size_t filter_count,
                          uint64_t overhead);
// Valid until the next event. No budget is met while a filter is unmatched.
struct budget_result budgets_result(struct sink *sink, size_t index);
// The name of the first filter that has matched no call; null if all have.
const char *budgets_unmatched_filter(struct sink *sink);
// Whether any call at all reached the sink.
bool budgets_saw_calls(struct sink *sink);
