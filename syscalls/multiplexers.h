// Calls that stand for others: i386's socketcall and ipc.
#pragma once

#include "syscalls/capture.h"

// Turns such a call into the one that it stands for, with that call's number and arguments, which
// then are not those in the registers. False, and no change, for any other call.
bool call_unwrap(struct call *call, const struct live_memory *memory);
