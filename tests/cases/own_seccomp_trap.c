// A SIGSYS handler emulates a hot call that the program's filter traps, and sees the original site.
#include "filter.h"

enum { EACH = 100, EMULATED = 4242 };
extern char __executable_start[], etext[];
SITE(own_getpgid, SYS_getpgid)

static void on_trap(int sig, siginfo_t *info, void *context) {
    greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;
    char *pc = info->si_call_addr;
    CHECK(info->si_syscall == SYS_getpgid && info->si_errno == 7 && regs[REG_RAX] == SYS_getpgid);
    CHECK(pc == (char *)regs[REG_RIP] && pc > __executable_start && pc < etext);
    regs[REG_RAX] = EMULATED + regs[REG_RDI];
}

int main(void) {
    struct sigaction sa = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGSYS, &sa, nullptr) == 0);
    REPEAT(HOT)
        CHECK(own_getpgid(0, 0) > 0);
    filter_call(SYS_getpgid, SECCOMP_RET_TRAP | 7, 0);
    REPEAT(EACH)
        CHECK(own_getpgid(i, 0) == EMULATED + i);
    expect("getpgid", HOT + EACH);
    expect("rt_sigreturn", EACH);
}
