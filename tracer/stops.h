// Deals with a thread's wait status, and lets the thread go on.
#pragma once

#include "tracer/state.h"

void stop_handle(struct thread *thread);

// Delivers `signal` unless it is 0. May free the thread, by detaching from it.
void thread_resume(struct thread *thread, int signal);
// The same, after `delay` nanoseconds in which other threads run on.
void thread_resume_after(struct thread *thread, uint64_t delay);
void thread_detach(struct thread *thread, int signal);
