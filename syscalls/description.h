// The vocabulary in which calls are described.
#pragma once

#include "syscalls/syscall.h"

#define NUMBERS(name, ...) extern const struct syscall described_##name;
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
extern const struct syscall described_unknown;

#define UNDECODED(call, class_bits, arg_count)                                                     \
    const struct syscall described_##call = {                                                      \
        .name = #call, .id = SYSCALL_##call, .classes = (class_bits)}
