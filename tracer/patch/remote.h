// Makes calls inside a thread that is stopped at a call's entry.
#pragma once

#include "tracer/arch/x86_64/registers.h"
#include "tracer/state.h"

// Start with only `thread` set. Nothing is touched until the first call.
struct remote {
    struct thread *thread;
    bool begun;
    bool at_exit;
    bool interrupted; // a group stop or an interruption was put off

    registers saved;
    uint64_t saved_mask;
};

#define REMOTE_CALL(remote, number, ...)                                                           \
    remote_call(remote, number, (const uint64_t[SYSCALL_MAX_ARGS]){__VA_ARGS__})

// Returns the result, or -ESRCH if the thread has died, which `thread->has_status` then shows.
int64_t remote_call(struct remote *remote, int64_t number, const uint64_t args[SYSCALL_MAX_ARGS]);
// Makes the calls for the cost of one stop. Returns false at the first unexpected result.
bool remote_run(struct remote *remote, const struct script_step *steps, size_t count);
// False if the thread has died, or now stands before its call and will make it afresh.
bool remote_end(struct remote *remote);

// Takes a thread from a seccomp stop to that call's exit, without running the call.
bool remote_skip_to_exit(struct thread *thread);
