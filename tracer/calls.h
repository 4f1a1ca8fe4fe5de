// Calls at which a thread stops.
#pragma once

#include "tracer/state.h"

// Handles an entry, seccomp or exit stop, and resumes the thread.
void call_stop(struct thread *thread);

// The thread's exec has succeeded, which is as good as its exit. Returns the delay to inject.
uint64_t call_executed(struct thread *thread);

// Whether letting go of the thread now would leave it with a changed call.
bool call_needs_repair(const struct thread *thread);
