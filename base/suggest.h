// Finds the name that a mistyped word most likely meant.
#pragma once

#include "base/common.h"

// Ignores letter case and skips NULL entries. NULL if no name is near.
const char *nearest_name(const char *word, const char *const *names, size_t count);
