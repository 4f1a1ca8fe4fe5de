// Signal numbers and the kernel's masks. The recorder includes this file.
#pragma once

#include "base/common.h"

#include <signal.h>

static inline uint64_t signal_bit(int number) {
    return UINT64_C(1) << (number - 1);
}

static inline bool is_fault_signal(int number) {
    return number == SIGSEGV || number == SIGBUS;
}
