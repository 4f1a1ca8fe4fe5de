// Runs jobs side by side, each in a process and a session of its own, until a signal says to stop.
#pragma once

#include "sweep/run.h"

// What a worker leaves in shared memory. It starts zeroed.
struct work_report {
    struct outcome outcome;
    struct result result;
    bool complete;
};

// Embed it in the caller's own state.
struct batch {
    size_t count;
    size_t width; // jobs at once
    // Runs in the worker.
    void (*work)(struct batch *batch, size_t job, struct work_report *report);
    // Runs in the caller. False abandons the batch.
    bool (*collect)(struct batch *batch, size_t job, const struct work_report *report);
};

// From here on, a signal that would end us is only noted, and makes a blocked call fail.
void pool_catch_signals(void);
// Undoes that. Returns the signal that came, or 0.
int pool_release_signals(void);

// False if it was abandoned or interrupted, or if `error` says why not. No worker is left.
bool pool_run(struct batch *batch, struct error *error);
