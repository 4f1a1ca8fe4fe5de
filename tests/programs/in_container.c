// Runs a command under a seccomp filter like a container's: it denies some calls, one only for
// certain arguments, and every call newer than itself.
#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define FAIL(error) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))
#define DENY(name, error) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), FAIL(error)

enum { FIRST_UNKNOWN_CALL = 451, READ_IMPLIES_EXEC = 0x400000 };

int main(int argc, char **argv) {
    struct sock_filter code[] = {
        LOAD(arch),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0),
        ALLOW,
        LOAD(nr),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 0, 1),
        FAIL(ENOSYS),
        DENY(clone3, ENOSYS),
        DENY(acct, EPERM),
        DENY(add_key, EPERM),
        DENY(bpf, EPERM),
        DENY(io_uring_setup, EPERM),
        DENY(kcmp, EPERM),
        DENY(keyctl, EPERM),
        DENY(mount, EPERM),
        DENY(perf_event_open, EPERM),
        DENY(pidfd_getfd, EPERM),
        DENY(pivot_root, EPERM),
        DENY(reboot, EPERM),
        DENY(setns, EPERM),
        DENY(sysfs, EPERM),
        DENY(userfaultfd, EPERM),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_personality, 0, 3),
        LOAD(args),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, READ_IMPLIES_EXEC, 0, 1),
        FAIL(EPERM),
        ALLOW,
    };
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    if (argc > 1 && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
        !syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter))
        execvp(argv[1], argv + 1);
    perror("in_container");
    return 1;
}
