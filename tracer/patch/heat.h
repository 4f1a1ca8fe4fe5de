// Decides when the fast path is worth setting up, and for which sites.
#pragma once

#include "tracer/state.h"

// The thread has stopped at the entry of thread->call. Moves it from a stub to the site itself,
// counts the stop, and does what may spare it the next. False if it is no longer in the call, and
// will make it afresh.
bool heat_note_stop(struct thread *thread);

// A new thread is at its first stop.
void heat_note_birth(struct thread *thread);

// The thread is at the exit of an mmap that has mapped code.
void heat_note_mapping(struct thread *thread);
