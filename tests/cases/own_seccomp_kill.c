// Under the program's own kill-by-default filter the tracer makes no call inside it, through new
// hot sites and a fork, and a forbidden call still kills.
#include "filter.h"

SITE(cold_getpgid, SYS_getpgid)

static void work(void) {
    hot_loop(nullptr);
    REPEAT(HOT)
        CHECK(cold_getpgid(0, 0) > 0);
}

static void forbidden(void) {
    getsid(0);
}

static void confined(void) {
    static const int allowed[] = {SYS_getppid, SYS_getpgid, SYS_clone,     SYS_set_robust_list,
                                  SYS_wait4,   SYS_write,   SYS_exit_group};
    filter_calls(allowed, sizeof allowed / sizeof *allowed, SECCOMP_RET_ALLOW,
                 SECCOMP_RET_KILL_PROCESS, 0);
    work();
    CHECK(wait_status(in_child(work), 0) == 0);
    CHECK(WTERMSIG(wait_status(in_child(forbidden), 0)) == SIGSYS);
}

int main(void) {
    CHECK(wait_status(in_child(confined), 0) == 0);
    hot_loop(nullptr);
    confined();
    expect("getppid", 5 * HOT);
    expect("getpgid", 4 * HOT);
}
