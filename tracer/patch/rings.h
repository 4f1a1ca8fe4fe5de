// Reads the threads' rings, which the program may have filled with garbage, in time order.
#pragma once

#include "tracer/state.h"

// Reports all that was recorded up to now, and makes now the time of what is reported next.
void rings_drain(struct tracer *tracer);
// Reports whatever a stopped or dead thread still has in its ring.
void ring_finish(struct thread *thread);

// Takes a stopped thread's half-written record out of its ring. Returns true if thread->call is
// that call, which the caller must then settle.
bool ring_withdraw_entry(struct thread *thread);

// How long the rings can be left alone, judging by how fast they have been filling.
uint64_t rings_pace(struct tracer *tracer);
