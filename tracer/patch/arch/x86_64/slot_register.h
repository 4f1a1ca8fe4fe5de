// A thread finds its slot through the base of %gs, which neither libc nor Go uses.
#pragma once

#include "tracer/arch/x86_64/registers.h"

#include <asm/hwcap2.h>
#include <sys/auxv.h>

// The recorder checks the base with rdgsbase, which needs Linux 5.9.
static inline bool slot_register_usable(void) {
    return getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
}

static inline uint64_t slot_register_get(pid_t tid) {
    return (uint64_t)ptrace(PTRACE_PEEKUSER, tid, offsetof(registers, gs_base), nullptr);
}

static inline void slot_register_set(pid_t tid, uint64_t value) {
    REGISTER_SET(tid, gs_base, value);
}
