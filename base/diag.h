// Messages for the user.
#pragma once

#include "base/common.h"

// Writes "trapline: MESSAGE\n" to standard error in one piece.
void diag(const char *format, ...) PRINTF_LIKE(1);

// Why an operation failed, as one line for the user.
struct error {
    char message[512];
};

// Fills `error` and returns false, so that a parser can `return fail(error, ...)`.
bool fail(struct error *error, const char *format, ...) PRINTF_LIKE(2);
