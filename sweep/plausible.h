// Which faults a call could really meet.
#pragma once

#include "sweep/options.h"
#include "sweep/trial.h"
#include "sweep/workspace.h"

enum { MAX_FAULTS = 4 };

struct faults {
    int errors[MAX_FAULTS]; // or FAULT_SHORT
    size_t count;
};

// What is known about a call beside its own record.
struct circumstances {
    enum file_place place;
    enum file_kind kind;
    bool interruptible; // its process has a handler without SA_RESTART
    bool blocking;      // for a pipe or a socket
    bool stream;        // the same; otherwise it carries whole messages
    bool final_close;   // of the last descriptor of a written file
};

// Adds every call that may be failed.
void plausible_add_calls(struct syscall_set *calls, bool memory);
bool plausible_is_candidate(const struct call *call, bool memory);

// `path` is what the call works on, or null.
enum file_place place_of(const struct room *room, char *const *command, const char *path);

// Whether the task is an interpreter and the file its code, so that reading it is a loader's work.
bool is_own_script(const struct task *task, const char *path);

// For a call that succeeded.
struct faults plausible_faults(const struct call *call, const struct circumstances *known);
