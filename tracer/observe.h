// What the tracer says about a run besides its calls.
#pragma once

#include "tracer/state.h"

// A round of EVENT_TASK_SAMPLE, then EVENT_TICK.
void observe_tasks(struct tracer *tracer);
// Names the processes that the command has left running.
void observe_daemons(struct tracer *tracer);
void observe_statistics(const struct tracer *tracer);
