// Sends a call that has stopped at an unpatched site through the recorder after all. That spares
// the stop at its exit, and a call that blocks then needs no tracer to wake up.
#pragma once

#include "tracer/state.h"

// The thread stands at the entry of thread->call. True if it will now make the call afresh.
bool detour_take(struct thread *thread);
