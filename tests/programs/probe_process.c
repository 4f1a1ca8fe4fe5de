// Processes, namespaces, credentials and futexes.
// build: tests/differential/build
// older32: (wait4|waitid)\(
#include "tests/programs/probe.h"

#include <sys/param.h>

static void *clone_args(uint64_t flags, uint64_t signal, uint64_t tid_count, size_t size) {
    uint64_t tids = (uintptr_t)INTS(11, 12, 13);
    void *args = zeros(size + 96);
    return memcpy(args, QUADS(flags, tids, 2, tids, signal, 5, 6, 7, tids, tid_count, 9), 88);
}

static void creation(void) {
    EXTREMES(NR_fork, NR_vfork, NR_clone3, NR_execve, NR_execveat, NR_exit, NR_exit_group);
    EACH(bit, 0, 31) {
        // The tracer takes CLONE_UNTRACED out.
        if (1L << bit != CLONE_UNTRACED)
            FAKE(-EAGAIN, clone, 1L << bit, BAD, INTS(7), pattern(16), BAD);
    }
    FAKE(77, clone, CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | SIGCHLD, 0, INTS(77), BAD, BAD);
    FAKE(77, clone, CLONE_PIDFD, 0, INTS(77), 0, 0);
    uint64_t flags = CLONE_PIDFD | CLONE_PARENT_SETTID | CLONE_SETTLS | CLONE_CHILD_SETTID;
    EACH_OF(size, 0, 63, 64, 72, 80, 88, 96, 5000) {
        BOTH(clone3, clone_args(flags, SIGCHLD, 2, size), size);
        BOTH(clone3, with(clone_args(0, 0, 33, size), 90, 1, 0xab), size);
    }
    FAKE(-EINVAL, clone3, clone_args(0xffffffff00000000, 0x100000011, 0, 0), 88);
    BOTH(clone3, at_edge(zeros(88), 88), 96);
    BOTH(clone3, at_edge(zeros(64), 64), 88);

    void *one = LONGS("a");
    FAKE(-ENOENT, execve, "a", LONGS("a", "b", 0), LONGS("C=d", 0));
    FAKE(-ENOENT, execve, "a", LONGS(0), LONGS(0));
    FAKE(-ENOENT, execve, "a", at_edge(one, sizeof(long)), at_edge(one, sizeof(long)));
    FAKE(-ENOENT, execveat, HIGH(AT_FDCWD), "a", LONGS(BAD, 0), NULL, -1);
}

static void waiting(void) {
    EXTREMES(NR_wait4, NR_waitpid, NR_waitid);
    EACH_OF(status, 0, 0x2a00, 0x89, 0x137f, 0x857f, 0x1057f, 0xffff, 0x1ffff) {
        FAKE(5, wait4, -1, INTS(status), __WALL, pattern(144));
        FAKE(5, waitpid, -1, INTS(status), WNOHANG);
    }
    EACH_OF(status, 0x10100, 0x80, 0x10009, 0x90057f, 0xff, 0x7f, 0x109) {
        FAKE(5, wait4, HIGH(5), INTS(status), 0, NULL);
    }
    FAKE(0, wait4, 0, INTS(1), WNOHANG, pattern(144));
    EACH(scope, 0, 4) {
        BOTH(waitid, scope, 77, with(with(zeros(128), 0, 4, SIGCHLD), 8, 4, scope + 1), WEXITED,
             pattern(144));
    }
    CALL(wait4, -1, zeros(4), WNOHANG, NULL);
    CALL(waitid, P_ALL, 0, zeros(128), WEXITED, NULL);
}

static void identity(void) {
    EXTREMES(NR_getpid, NR_getppid, NR_gettid, NR_getpgrp, NR_getpgid, NR_getsid, NR_setsid,
             NR_setpgid, NR_pidfd_open, NR_pidfd_getfd, NR_unshare, NR_setns, NR_listns, NR_kcmp,
             NR_personality);
    EACH(kind, 0, 8) {
        FAKE(1, kcmp, 1, 2, HIGH(kind), HIGH(77), INTS(78, 79, 3));
    }
    EACH_OF(persona, 0, 8, 0x440008, 0x4100001, 0x10000, 0x12, 0x8000ff, 0x7ffffe00) {
        FAKE(persona, personality, HIGH(persona));
    }
    EACH_OF(size, 0, 8, 24, 32, 40) {
        FAKE(2, listns, with(pattern(40), 0, 4, size), QUADS(1, 2, 3), 3, 0);
    }
    FAKE(0, listns, QUADS(32, 1, 0x20000, -1), NULL, 0, 0);
    FAKE(0, listns, at_edge(INTS(32), 4), NULL, 0, 0);
    FAKE(0, listns, QUADS(32, 1, 1, 0), NULL, 0, 0);
}

#define ID_CALLS(bits)                                                                             \
    NR_getuid##bits, NR_geteuid##bits, NR_getgid##bits, NR_getegid##bits, NR_getresuid##bits,      \
        NR_getresgid##bits, NR_getgroups##bits, NR_setuid##bits, NR_setgid##bits,                  \
        NR_setreuid##bits, NR_setregid##bits, NR_setresuid##bits, NR_setresgid##bits,              \
        NR_setfsuid##bits, NR_setfsgid##bits, NR_setgroups##bits

static void credentials(void) {
    EXTREMES(ID_CALLS(), ID_CALLS(32), NR_capget, NR_capset);
    BOTH(getresuid, ones(4), pattern(4), INTS(0xffff));
    BOTH(getresgid32, ones(4), pattern(4), INTS(0xffff));
    EACH_OF(count, 0, 2, 33, 65537) {
        FAKE(MIN(count, 33), getgroups, count, pattern(200));
        FAKE(MIN(count, 2), getgroups32, count, pattern(200));
        FAKE(0, setgroups, HIGH(count), pattern(200));
        FAKE(0, setgroups32, count, at_edge(ones(6), 6));
    }
    EACH_OF(version, 0x19980330, 0x20071026, 0x20080522, 5) {
        BOTH(capget, INTS(version, -7), INTS(1, 0, -1, 4, 0x80000001, 0x800));
        FAKE(0, capset, INTS(version, 7), at_edge(ones(12), 12));
    }
    FAKE(0, capset, NULL, ones(24));
    CALL(capget, INTS(0x20080522, 0), zeros(24));
    CALL(capset, INTS(0x20080522, 0), INTS(0, 0, 0, 0, 0, 0));
    CALL(setgroups, 1, INTS(7));
}

static void futexes(void) {
    EXTREMES(NR_futex, NR_futex_time64, NR_futex_wake, NR_futex_wait, NR_futex_waitv,
             NR_futex_requeue, NR_set_robust_list, NR_get_robust_list, NR_set_tid_address, NR_rseq,
             NR_rseq_slice_yield);
    EACH_OF(flags, 0, 0x80, 0x100, 0x180, 0x200, 0x680, 0x800) {
        EACH(operation, 0, 14) {
            FAKE(0, futex, BAD, HIGH(flags | operation), BIG, pattern(16), BAD, HIGH(0x91001002));
        }
    }
    FAKE(0, futex, 0, 5, 1, 2, 3, 0xf7fff123);
    FAKE(0, futex_time64, BAD, 9, 1, pattern(16), 0, -1);
    CALL(futex, INTS(0), 128, 0, LONGS(0, 1));
    CALL(futex, INTS(0), 129, 1);
    FAKE(0, futex_wait, BAD, 1, 0xffffffff, 0x82, pattern(16), 1);
    FAKE(0, futex_waitv, QUADS(1, 2, 0x83, 0, 0, 0x50000fff0), 2, 0, pattern(16), 1);
    FAKE(0, futex_waitv, at_edge(zeros(24), 24), 2, 0, NULL, 99);
    FAKE(0, futex_waitv, zeros(130 * 24UL), 130, 0, NULL, 0);
    FAKE(0, futex_requeue, pattern(48), 0, 1, 2);
    BOTH(get_robust_list, 1, pattern(8), pattern(8));

    char *areas = (char *)(((uintptr_t)zeros(256) + 63) & ~63UL);
    memcpy(areas, QUADS(-1, 0, 0x500000037, 0x403020100000006, 0x77), 40);
    memcpy(areas + 64, QUADS(0x200000001, (uintptr_t)pattern(32)), 16);
    memcpy(areas + 128, QUADS(0xfffffffe00000001, BAD), 16);
    EACH_OF(size, 0, 31, 32, 33, 64) {
        EACH(i, 0, 2) {
            FAKE(0, rseq, areas + 64 * i, size, i > 0, 0x53053053);
        }
    }
    FAKE(0, rseq, areas + 8, 32, 0, 0);
}

static void probe(void) {
    creation();
    waiting();
    identity();
    credentials();
    futexes();
}
