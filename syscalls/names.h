// Names of errors and signals.
#pragma once

#include "base/diag.h"

// What an interrupted call returns inside the kernel. Only a tracer sees these.
enum { ERESTARTSYS = 512, ERESTARTNOINTR, ERESTARTNOHAND, ERESTART_RESTARTBLOCK = 516 };

// "ENOENT", also for the kernel's own ERESTARTSYS and the like; null for a number without a name.
const char *errno_name(int number);
// "No such file or directory", whatever the locale.
const char *errno_text(int number);
// A name in any letter case, or a number in 1..4095. The error suggests the nearest name.
bool errno_parse(const char *text, int *number, struct error *error);

// "SIGINT" or "SIGRT_2"; null for a number without a name.
const char *signal_name(int number);
// A name in any letter case, with or without "SIG", or a number.
bool signal_parse(const char *text, int *number, struct error *error);
