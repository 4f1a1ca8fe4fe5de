// Calls that would break the tracing, or show it to the program. tracer/watch.c makes them stop.
#pragma once

#include "tracer/state.h"

// Returns whether guard_exit needs to see this call.
bool guard_entry(struct thread *thread);
// May change thread->call.result.
void guard_exit(struct thread *thread);

// Of the thread's current call; 0 unless it creates a task.
uint64_t clone_flags_of(const struct thread *thread);

void guard_new_image(struct thread *thread);
