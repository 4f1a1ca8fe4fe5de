// With the trap flag set, a signal follows every instruction of a hot call. The handler sees only
// the program's own code, and the call is made once.
#include "stress.h"

enum { ROUNDS = 20, TRAP_FLAG = 0x100 };
extern char __executable_start[], etext[];
SITE(own_getpgid, SYS_getpgid)
static volatile long steps;
static volatile bool stepping;

static void on_trap(int sig, siginfo_t *info, void *context) {
    greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;
    CHECK((char *)regs[REG_RIP] >= __executable_start && (char *)regs[REG_RIP] < etext);
    CHECK(++steps < 1000);
    if (!stepping)
        regs[REG_EFL] &= ~TRAP_FLAG;
}

int main(void) {
    struct sigaction sa = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    pid_t group = getpgrp();
    CHECK(sigaction(SIGTRAP, &sa, nullptr) == 0);
    REPEAT(HOT)
        CHECK(own_getpgid(0, 0) == group);
    REPEAT(ROUNDS) {
        steps = 0;
        stepping = true;
        __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
        long got = own_getpgid(0, 0), steps_in_call = steps;
        __asm__ volatile("nop; nop");
        CHECK(steps > steps_in_call); // the flag survived
        stepping = false;
        CHECK(got == group && steps_in_call >= 3);
    }
    expect("getpgid", HOT + ROUNDS);
    expect_recorded(HOT / 2);
}
