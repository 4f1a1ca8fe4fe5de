// Calls that the program's own seccomp filter denies fail with EPERM and are still traced, at hot
// and cold sites.
#include "filter.h"

enum { EACH = 100 };
SITE(cold_getpgid, SYS_getpgid)

int main(void) {
    REPEAT(HOT)
        CHECK(getpgid(0) >= 0);
    filter_call(SYS_getpgid, SECCOMP_RET_ERRNO | EPERM, 0);
    REPEAT(EACH)
        CHECK(getpgid(0) == -1 && errno == EPERM);
    REPEAT(HOT)
        CHECK(cold_getpgid(0, 0) == -EPERM);
    REPEAT(HOT)
        getppid();

    pid_t child = fork();
    if (!child) {
        REPEAT(EACH)
            CHECK(syscall(SYS_getpgid, 0) == -1 && errno == EPERM);
        _exit(0);
    }
    CHECK(wait_status(child, 0) == 0);
    expect("getpgid", 2 * HOT + 2 * EACH);
    expect("getppid", HOT);
    expect_recorded(HOT / 2);
}
