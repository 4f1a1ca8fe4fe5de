// Calls that the program's own seccomp filter denies fail with EPERM and are still traced, at hot
// and cold sites.
#include "stress.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>

enum { EACH = 100 };
SITE(cold_getpgid, SYS_getpgid)

int main(void) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getpgid, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    REPEAT(HOT)
        CHECK(getpgid(0) >= 0);
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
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
