// The stage that leaves out of a saved trace what a live run would not have collected.
#pragma once

#include "output/saved/format.h"

// Fill in the first group, and send events to `sink`. It needs no closing, and leaves `next` open.
struct narrowing {
    struct sink *next;
    struct saved_scope scope;
    struct detail detail;
    bool follow;
    uint64_t call_limit; // 0: none

    struct sink sink;
    struct run run;
    uint64_t calls;
};

struct sink *narrowing_start(struct narrowing *narrowing);
