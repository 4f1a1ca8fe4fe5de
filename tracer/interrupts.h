// Signals sent to trapline itself: which go on to the command, and which end the trace.
#pragma once

#include "tracer/state.h"

struct interrupts {
    uint64_t direct_at[NSIG]; // when each signal last reached the tracer itself
    int signal;               // the one that ends the trace, or 0
    uint64_t deadline;        // when it does
    int deferred; // one that the command survived; the trace then ends when the command does
};

// Sleeps until a signal comes, which a child's change of state is too, or until `until`.
void interrupts_wait(struct tracer *tracer, struct interrupts *interrupts, uint64_t until);
