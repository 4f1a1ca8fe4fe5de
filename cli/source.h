// Where a run's events come from.
#pragma once

#include "cli/settings.h"

// As trace() does, and returns the same.
int produce_events(const struct settings *settings, const struct tracer_config *config);
