// Carries out the injector's decision on a stopped call.
#pragma once

#include "tracer/state.h"

static inline bool tamper_skips(const struct fault *fault) {
    return fault->action == FAULT_SKIP || fault->action == FAULT_ABORT;
}

// `filters_done` is true at a seccomp stop, after which no filter sees a skipped call.
void tamper_entry(struct thread *thread, bool filters_done);
// Changes thread->call.result; the caller passes it on to the thread.
void tamper_exit(struct thread *thread);

// At a seccomp stop: the call does not run, and returns ENOSYS.
void tamper_skip(struct thread *thread);
