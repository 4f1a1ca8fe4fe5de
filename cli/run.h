// One run of the command, watched by whatever the caller brings.
#pragma once

#include "cli/settings.h"

struct observer {
    struct sink *sink;                    // sees what the settings select
    struct detail detail;                 // what it needs collected
    int ordered_fd;                       // see tracer_config
    bool last_run;                        // see tracer_config
    bool only_counts, ignores_file_kinds; // see tracer_config
    // Runs in the tracer's process, when the sink has seen every event and before it is closed.
    // Takes the wait status that the run would end with, and returns the one to use. May be null.
    int (*conclude)(void *context, const struct run_end *end, int status);
    void *context;
};

// Adds to `into` whatever `more` collects.
void detail_merge(struct detail *into, const struct detail *more);

// Returns the wait status to end with. The sink runs, and is closed, in the tracer's process; the
// caller's copy sees no event, and is closed too.
int run_once(const struct settings *settings, const struct observer *observer);

// A wait status that says failure: `status` itself, unless that says success.
int failing_status(int status);
