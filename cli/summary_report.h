// Summaries of runs that print nothing, to be merged or compared.
#pragma once

#include "cli/run.h"

// Runs the command, or replays settings->save.load, and fills an empty `stored`. Gives the wait
// status. False, which the user has been told, if the run gave no summary.
bool run_to_stored(const struct settings *settings, const struct detail *detail,
                   struct stored *stored, int *status);
