// A process's first thread waits until all of its code has been searched for sites. So while the
// program runs alone, and the tracer has a CPU and nothing else to do, it gets on with that search.
#pragma once

#include "tracer/state.h"

bool lookahead_is_wanted(const struct tracer *tracer);
// Does a small part of the search.
void lookahead_step(struct tracer *tracer);
void lookahead_free(struct lookahead *lookahead);
