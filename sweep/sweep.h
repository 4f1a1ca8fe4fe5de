// Runs a command many times, with a fault in each run.
#pragma once

#include "sweep/plan.h"

struct sweep {
    const struct sweep_options *options;
    struct plan plan; // worst verdict first, with like findings together
    int clean_status;
    uint64_t duration;
    int interruption; // the signal that ended it early, or 0
    char *input_file; // where standard input came from, if that is a file
    struct catalog *catalog;
    unsigned fail_on; // a bit for each verdict; the caller sets it
};

// Leaves no process and no scratch file. After a failure, `interruption` or else `error` says why.
// Either way the sweep must be freed.
bool sweep_run(struct sweep *sweep, const struct sweep_options *options, struct error *error);
void sweep_free(struct sweep *sweep);

static inline bool sweep_objects_to(const struct sweep *sweep, const struct trial *trial) {
    return sweep->fail_on & 1U << trial->result.verdict;
}

// Whether the trial makes the sweep fail.
static inline bool sweep_fails_on(const struct sweep *sweep, const struct trial *trial) {
    return sweep_objects_to(sweep, trial) && !trial->accepted;
}

bool sweep_failed(const struct sweep *sweep);
