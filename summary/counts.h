// Calls, errors and time for each syscall: the figures behind -c.
#pragma once

#include "syscalls/event.h"

struct tally {
    uint64_t calls;
    uint64_t errors;
    uint64_t total, shortest, longest; // nanoseconds
};

struct count_row {
    uint64_t number;
    char name[32];
    struct tally tally;
};

// `overhead` nanoseconds come off each call's time.
struct sink *counts_open(uint64_t overhead);

// A heap array with a row for each call of this ABI that was made, in no particular order.
struct count_row *counts_rows(struct sink *counts, enum abi abi, size_t *count);
