// --runs.
#pragma once

#include "cli/run.h"

// Adds all runs but the last to `earlier`; `last` observes that one. Returns the wait status of the
// first run that failed.
int run_repeatedly(const struct settings *settings, const struct observer *last,
                   struct stored *earlier);
