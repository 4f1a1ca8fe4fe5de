// --compare.
#pragma once

#include "cli/settings.h"

// Returns the wait status to end with.
int run_comparison(const struct settings *settings, struct text_destination destination);
