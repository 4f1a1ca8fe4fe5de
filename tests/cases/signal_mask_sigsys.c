// SIGSYS stays as a hot sigprocmask left it, across calls that have to stop.
#include "stress.h"

static void never_runs(int sig) {
    CHECK(!sig);
}

static void toggle(void (*handler)(int)) {
    sigset_t sigsys, now;
    struct sigaction action;
    sigemptyset(&sigsys);
    sigaddset(&sigsys, SIGSYS);
    handle(SIGSYS, handler, 0);
    REPEAT(HOT) {
        CHECK(sigprocmask(i % 2 ? SIG_UNBLOCK : SIG_BLOCK, &sigsys, nullptr) == 0);
        if (i % 3 == 0)
            CHECK(syscall(SYS_seccomp, -1, 0, nullptr) == -1);
        CHECK(sigprocmask(0, nullptr, &now) == 0 && sigismember(&now, SIGSYS) == !(i % 2));
    }
    CHECK(sigaction(SIGSYS, nullptr, &action) == 0 && action.sa_handler == handler);
}

int main(void) {
    toggle(SIG_DFL);
    toggle(never_runs);
    expect("rt_sigprocmask", 4 * HOT);
    expect_recorded(3 * HOT / 2);
}
