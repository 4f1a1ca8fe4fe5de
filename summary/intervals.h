// Cuts a run into intervals, each with its totals and a look at every thread.
#pragma once

#include "summary/groups.h"

struct thread_view {
    struct party party;
    bool has_cpu; // false at the first look at a thread that was attached to
    uint64_t cpu; // user and system time in the interval
    // The call that it is in. The texts are null where they do not apply.
    const char *syscall, *file;
    const char *stack; // a line for each frame
    uint64_t blocked_for;
};

struct interval {
    uint64_t start, length; // from the start of the run
    bool is_last;           // the run's end cut it short, and it has no look at the threads
    bool has_cpu;
    uint64_t cpu, resident_bytes;
    size_t process_count, thread_count;
    const struct thread_view *threads; // the busiest first
    const struct groups *groups;       // the calls that ended in it
};

typedef void interval_handler(void *context, const struct interval *interval);

// Takes over the sink `groups`. Samples must come every `period` nanoseconds.
struct sink *intervals_open(struct sink *groups, uint64_t period, interval_handler *handle,
                            void *context);
