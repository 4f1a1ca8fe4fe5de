// The calls of a CLONE_UNTRACED child work, from clone and clone3, whose arguments stay unchanged.
#include "stress.h"
#include <linux/sched.h>

static void finish(pid_t child) {
    if (!child) {
        REPEAT(HOT)
            CHECK(getppid() > 0 && getpgid(0) > 0);
        _exit(0);
    }
    CHECK(wait_status(child, 0) == 0);
}

int main(void) {
    static const struct clone_args read_only = {.flags = CLONE_UNTRACED, .exit_signal = SIGCHLD};
    REPEAT(HOT)
        getppid();

    long child = SYS_clone, flags = CLONE_UNTRACED | SIGCHLD;
    __asm__ volatile("syscall" : "+a"(child), "+D"(flags) : "S"(0) : "rcx", "r11", "memory");
    CHECK(flags == (CLONE_UNTRACED | SIGCHLD));
    finish(child);

    child = syscall(SYS_clone3, &read_only, sizeof read_only);
    CHECK(*(const volatile __u64 *)&read_only.flags == CLONE_UNTRACED);
    if (child != -1 || errno != ENOSYS)
        finish(child); // containers refuse clone3
    expect_between("getppid", HOT, 3 * HOT);
}
