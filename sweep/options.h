// What a sweep is asked to do.
#pragma once

#include "syscalls/targets.h"
#include "tracer/tracer.h"

enum allowance { ALLOW_NETWORK = 1 << 0, ALLOW_PROCESSES = 1 << 1, ALLOW_SYSTEM = 1 << 2 };

// What the command may do outside its copy.
struct permissions {
    unsigned kinds; // enum allowance bits
    char **paths;   // real paths
    size_t path_count;
};

enum { SWEEP_MAX_JOBS = 1024 };

struct sweep_options {
    const struct tracer_config *tracer; // the command, the engine, and the calls to fail
    const struct targets *targets;      // the files to fail
    char *const *environment_changes;   // that the tracer's environment has had
    size_t environment_change_count;
    struct permissions allowed;
    bool memory;                 // fail allocations too
    uint64_t jobs;               // 0: one for each CPU
    uint64_t shard, shard_count; // from 1; 0: all
    uint64_t time_limit;         // of one run; 0: the default
    const char *only;            // the id of the one trial to run, or null
    bool log_progress;           // even where standard error is no terminal
};
