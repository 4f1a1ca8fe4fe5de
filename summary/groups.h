// Totals for each file, line, process and so on: the figures behind --by.
#pragma once

#include "base/parse.h"
#include "summary/histogram.h"
#include "summary/labels.h"

enum group_key {
    GROUP_SYSCALL,
    GROUP_FILE,
    GROUP_PROCESS,
    GROUP_THREAD,
    GROUP_ERRNO,
    GROUP_FUNCTION, // this and the rest come from stacks
    GROUP_LINE,
    GROUP_LIBRARY,
    GROUP_STACK,
    GROUP_KEY_COUNT,
};

extern const struct keyword group_key_keywords[];

struct grouping {
    enum group_key keys[GROUP_KEY_COUNT];
    size_t count;
};

extern const struct grouping grouping_by_syscall;
extern const struct grouping grouping_by_operation; // syscall, file and line

const char *group_key_name(enum group_key key);
// Adds the keys in "KEY,...".
bool grouping_parse(struct grouping *grouping, const char *text, struct error *error);
struct detail grouping_needs(const struct grouping *grouping);

// A copy between two files adds its bytes to both, and all else to the target alone.
struct totals {
    uint64_t calls, errors;
    uint64_t time, longest; // nanoseconds
    uint64_t bytes;
    uint64_t transfers; // the calls that `bytes` come from
    struct histogram durations;
};

void totals_merge(struct totals *into, const struct totals *more);

static inline uint64_t totals_average_size(const struct totals *totals) {
    return (totals->bytes + totals->transfers / 2) / MAX(totals->transfers, 1);
}

uint64_t totals_percentile(const struct totals *totals, unsigned percent);

enum group_order {
    ORDER_TIME,
    ORDER_CALLS,
    ORDER_ERRORS,
    ORDER_BYTES,
    ORDER_LONGEST,
    ORDER_AVERAGE,
    ORDER_NAME
};

struct groups;

// `overhead` nanoseconds come off each call's time. Closing the sink frees the groups.
struct sink *groups_open(const struct grouping *grouping, uint64_t overhead);
struct groups *groups_of(struct sink *sink);

const struct grouping *groups_grouping(const struct groups *groups);
// Rows are numbered from 0.
uint32_t groups_count(const struct groups *groups);
// A heap array of every row's number, the largest first.
uint32_t *groups_sorted(const struct groups *groups, enum group_order order);
const struct totals *groups_totals(const struct groups *groups, uint32_t row);

struct group_value {
    const char *text; // the program's bytes; null if the calls had no file, error or stack
    pid_t id;         // of a process or thread, whose name is the text; otherwise 0
};

// A row's value for the key at `position`, valid until the next event.
struct group_value groups_value(const struct groups *groups, uint32_t row, size_t position);

// Forgets the rows, to start another interval.
void groups_clear(struct groups *groups);
