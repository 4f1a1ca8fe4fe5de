// One guarded run of the command, clean or with a fault.
#pragma once

#include "sweep/catalog.h"
#include "sweep/options.h"
#include "sweep/watchdog.h"
#include "sweep/workspace.h"

// How a run went. It must lie in shared memory, for the tracer fills it in.
struct outcome {
    bool finished;          // otherwise `trouble` may say why not
    struct error trouble;   // ours, not the command's
    struct error violation; // what the guard stopped
    bool wants_input;       // it was stopped at its first read of an input that we have yet to take
    bool shares_outside;
    pid_t command;
    int status;
    unsigned crashes; // of any process
    char crash[64];   // "sort died of SIGSEGV"
    enum alarm alarm;
    struct workload work;
    bool fired;
    bool redone; // a call like the failed one later succeeded on the same file
};

struct run_order {
    const struct sweep_options *options;
    const struct room *room;
    uint64_t time_limit;
    struct catalog *catalog;      // for a clean run to fill, or null
    const struct trial *trial;    // null for a clean run
    const struct workload *clean; // with a trial
};

// Confines the calling process for good, so it must be one forked for this run.
void run_confined(const struct run_order *order, struct outcome *outcome);
