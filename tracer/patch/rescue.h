// Takes a stopped thread out of the recorder, so that no handler ever sees it there.
#pragma once

#include "tracer/state.h"

// At a signal or a pause, before the rings are drained: moves the thread to its site, and takes
// back the entry of a call that has not run.
void rescue_begin(struct thread *thread);
// After they are: completes the record of a call that has. `info` is null at a pause. Returns true
// if the signal was the recorder's own doing, and must not be delivered.
bool rescue_finish(struct thread *thread, siginfo_t *info);

// The recorder has asked the tracer to complete a record.
void rescue_from_trap(struct thread *thread);
