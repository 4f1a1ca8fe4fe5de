// What users call each ABI.
#pragma once

#include "syscalls/syscall.h"

// As in "runs in 32 bit mode".
static inline const char *abi_mode_name(enum abi abi) {
    static const char *const names[ABI_COUNT] = {
        [ABI_64] = "64 bit", [ABI_32] = "32 bit", [ABI_X32] = "x32"};
    return names[abi];
}

static inline const char *abi_short_name(enum abi abi) {
    static const char *const names[ABI_COUNT] = {
        [ABI_64] = "x86_64", [ABI_32] = "i386", [ABI_X32] = "x32"};
    return names[abi];
}
