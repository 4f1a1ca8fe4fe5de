// Which calls exist, and what each one is.
#pragma once

#include "base/common.h"

enum abi { ABI_64, ABI_32, ABI_X32, ABI_COUNT };

enum {
    SYSCALL_MAX_ARGS = 6,
    SYSCALL_NUMBER_LIMIT = 576, // every known number is below it; x32's marker bit is left out
};

// One per name, whatever the ABI.
enum syscall_id {
#define NUMBERS(name, ...) SYSCALL_##name,
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
    SYSCALL_UNKNOWN,
    SYSCALL_ID_COUNT
};

struct syscall {
    const char *name; // NULL for SYSCALL_UNKNOWN
    enum syscall_id id;
};

// Never NULL: a number without a name gives the description of SYSCALL_UNKNOWN.
const struct syscall *syscall_by_number(enum abi abi, uint64_t number);
// -1 if the ABI lacks the call.
int syscall_number(enum abi abi, enum syscall_id id);
