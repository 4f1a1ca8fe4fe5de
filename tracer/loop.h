// The tracer's main loop: stops, rings, timers and signals.
#pragma once

#include "tracer/state.h"

// Runs until the verdict is due. Returns the signal that cut the trace short, or 0. Any threads
// that are left depend on the tracer, and must be served.
int loop_trace(struct tracer *tracer);
// Runs until no thread is left.
void loop_serve(struct tracer *tracer);
