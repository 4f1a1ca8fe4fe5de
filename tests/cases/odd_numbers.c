// One hot site serves unknown numbers, x32 numbers, garbage in the upper half of rax and calls that
// must stop.
#include "stress.h"

enum { EACH = 50, X32_BIT = 0x40000000 };

int main(void) {
    pid_t parent = getppid();
    REPEAT(HOT)
        CHECK(syscall(SYS_getppid) == parent);
    REPEAT(EACH) {
        CHECK(syscall(1000) == -1 && errno == ENOSYS);
        CHECK(syscall(-1) == -1 && errno == ENOSYS);
        CHECK(syscall(X32_BIT | 1000) == -1 && errno == ENOSYS);
        CHECK(syscall(0x1234500000000 | SYS_getppid) == parent);
    }
    pid_t child = syscall(0x1234500000000 | SYS_fork);
    if (!child) {
        hot_loop(nullptr);
        syscall(SYS_exit_group, 3);
    }
    CHECK(wait_status(child, 0) == W_EXITCODE(3, 0));
    expect("getppid", 1 + 2 * HOT + EACH);
    expect("fork", 1);
    expect_recorded(HOT / 2);
}
