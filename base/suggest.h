// Finds the name that a mistyped word most likely meant.
#pragma once

#include "base/diag.h"

// Ignores letter case and skips null entries. Null if no name is near.
const char *nearest_name(const char *word, const char *const *names, size_t count);

// Fails with "PROBLEM 'WORD'", and offers `nearest` unless it is null.
bool fail_suggesting(struct error *error, const char *problem, const char *word,
                     const char *nearest);
