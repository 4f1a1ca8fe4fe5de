// The callback through which a call is failed, delayed or changed.
#pragma once

#include "syscalls/event.h"
#include "syscalls/set.h"

enum fault_action {
    FAULT_RUN,     // the call runs, and its result stands
    FAULT_SKIP,    // the call does not run, and returns `result`
    FAULT_REPLACE, // the call runs, and returns `result`
    FAULT_ABORT,   // the call does not run, and every traced task is killed
};

// Bytes written to where an argument points.
struct poke {
    enum phase phase;
    uint8_t arg;
    size_t size;
    const uint8_t *bytes;
};

// All zero lets the call run untouched.
struct fault {
    enum fault_action action;
    int64_t result;
    const struct syscall *substitute; // with FAULT_SKIP: a harmless call to make instead
    int signal;                       // sent on entry
    uint64_t delay[PHASE_COUNT];
    bool shortened; // a transfer is cut down to `short_bytes`
    uint64_t short_bytes;
    double short_fraction; // if not 0, to this much of what it asks for instead
    bool keeps_break;      // brk only asks where the break is, which is how the kernel refuses it
    const struct poke *pokes; // must outlive the call
    size_t poke_count;
};

// Embed it in the injector's own state.
struct injector {
    struct syscall_set calls; // the calls to ask about
    // Sees the entry of every call in `calls` once, in each task's order. `fault` starts zeroed.
    void (*decide)(struct injector *injector, const struct call *call, struct fault *fault);
    // How many of the task's next calls of this kind are sure to go untouched, whatever their
    // arguments and whatever other tasks do. Those may run without stopping; `decide` then sees
    // them afterwards.
    uint32_t (*quiet_calls)(struct injector *injector, const struct task *task, enum abi abi,
                            uint64_t number);
    // The task has ended, and its slot may be reused.
    void (*forget)(struct injector *injector, const struct task *task);
};
