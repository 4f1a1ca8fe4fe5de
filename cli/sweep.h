// Runs a sweep as the command line says.
#pragma once

#include "cli/destination.h"

// Returns the wait status to end with.
int run_sweep(const struct settings *settings, const struct destination *destination);
