// After the leader has exited, the other threads go on, turn new sites hot, start threads and fork.
#include "stress.h"

SITE(late_getpgid, SYS_getpgid)

static void *survivor(void *arg) {
    AWAIT(task_state(getpid()) == 'Z');
    REPEAT(HOT)
        CHECK(late_getpgid(0, 0) > 0 && chdir(".") == 0);
    hot_family();
    expect("getppid", HOT + FAMILY_CALLS);
    expect("getpgid", HOT);
    expect("chdir", HOT);
    expect_recorded(2 * HOT);
    exit(0);
}

int main(void) {
    hot_loop(nullptr);
    start(survivor, nullptr);
    syscall(SYS_exit, 1);
}
