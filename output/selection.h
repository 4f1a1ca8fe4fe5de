// The stage that decides which calls and signals reach the reports.
#pragma once

#include "syscalls/targets.h"

enum call_status {
    STATUS_SUCCESSFUL = 1 << 0,
    STATUS_FAILED = 1 << 1,
    STATUS_UNFINISHED = 1 << 2,
    STATUS_DETACHED = 1 << 3,
};

// Zero-initialised, it lets everything through.
struct selection {
    struct targets targets;
    unsigned hidden_statuses; // enum call_status bits
    bool by_errno;
    struct number_set errnos;
    uint64_t least_duration;
    struct number_set hidden_signals;
    uint64_t call_limit; // after this many calls, pass no more and ask for tracing to end; 0: never
};

bool selection_drops_calls(const struct selection *selection);

// Takes over `next`. `selection` must outlive the result.
struct sink *selection_open(const struct selection *selection, struct sink *next);
