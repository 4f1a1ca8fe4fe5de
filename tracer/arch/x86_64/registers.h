// A stopped thread's registers, by what they mean for a call.
#pragma once

#include "syscalls/syscall.h"

#include <linux/audit.h>
#include <sys/ptrace.h>
#include <sys/types.h>
#include <sys/user.h>

#define COMPAT_SECCOMP_ARCH AUDIT_ARCH_I386

enum { CALL_INSTRUCTION_SIZE = 2, X32_CALL_BIT = 0x40000000 };

// As a number: not in a call, or a call to be skipped.
constexpr uint64_t NO_CALL = UINT64_MAX;

typedef struct user_regs_struct registers;

#define REGISTER_ADDRESS rip
#define REGISTER_STACK rsp
#define REGISTER_NUMBER orig_rax
#define REGISTER_RESULT rax

static inline bool registers_read(pid_t tid, registers *into) {
    return ptrace(PTRACE_GETREGS, tid, nullptr, into) == 0;
}

static inline bool registers_write(pid_t tid, const registers *from) {
    return ptrace(PTRACE_SETREGS, tid, nullptr, from) == 0;
}

#define REGISTER_SET(tid, name, value)                                                             \
    ptrace(PTRACE_POKEUSER, tid, offsetof(registers, name), (uint64_t)(value))

static inline size_t argument_offset(enum abi abi, size_t index) {
#define AT(name) offsetof(registers, name)
    static const size_t native[] = {AT(rdi), AT(rsi), AT(rdx), AT(r10), AT(r8), AT(r9)};
    static const size_t compat[] = {AT(rbx), AT(rcx), AT(rdx), AT(rsi), AT(rdi), AT(rbp)};
#undef AT
    return (abi == ABI_32 ? compat : native)[index];
}

static inline unsigned long long *argument_of(registers *all, enum abi abi, size_t index) {
    return (unsigned long long *)((char *)all + argument_offset(abi, index));
}

// Takes x32's marker off the number.
static inline enum abi abi_of_call(uint32_t audit_arch, uint64_t *number) {
    if (audit_arch == AUDIT_ARCH_I386)
        return ABI_32;
    if (*number / X32_CALL_BIT != 1)
        return ABI_64;
    *number -= X32_CALL_BIT;
    return ABI_X32;
}

static inline uint64_t kernel_number(enum abi abi, uint64_t number) {
    return abi == ABI_X32 ? number + X32_CALL_BIT : number;
}

// From just past a call that has not run, back to just before it.
static inline void registers_rewind(registers *all) {
    all->rip -= CALL_INSTRUCTION_SIZE;
    all->rax = all->orig_rax;
    all->orig_rax = NO_CALL;
}
