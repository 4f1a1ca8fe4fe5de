// Scheduling, limits and the machine as a whole.
// build: tests/differential/build
// older32: (getrusage|sysinfo|_sysctl)\(
#include "tests/programs/probe.h"

static void limits(void) {
    EXTREMES(NR_prlimit64, NR_getrlimit, NR_ugetrlimit, NR_setrlimit, NR_getrusage, NR_getpriority,
             NR_setpriority, NR_nice, NR_getcpu, NR_ioprio_get, NR_ioprio_set);
    EACH(resource, 0, 16) {
        FAKE(0, prlimit64, 0, HIGH(resource), QUADS(-1, 512 * resource), QUADS(0xffffffff, 1));
    }
    BOTH(getrlimit, 0, LONGS(-1, 2048));
    BOTH(ugetrlimit, 0, LONGS(0x7fffffff, 1024));
    BOTH(setrlimit, 0, pattern(16));
    EACH(who, -2, 3) {
        FAKE(0, getrusage, who, pattern(144));
        FAKE(20, getpriority, who, -1);
    }
    EACH_OF(priority, 0, 0x2004, 0x4fff, 0xe001) {
        FAKE(0, ioprio_set, 1, 0, priority);
        FAKE(priority, ioprio_get, 3, 0);
    }
    BOTH(getcpu, pattern(4), pattern(4), BAD);
}

static void *attributes(uint32_t size, uint64_t flags) {
    return with(with(with(pattern(64), 0, 4, size), 4, 4, SCHED_RR), 8, 8, flags);
}

static void scheduling(void) {
    EXTREMES(NR_sched_yield, NR_sched_getaffinity, NR_sched_setaffinity, NR_sched_getparam,
             NR_sched_setparam, NR_sched_getscheduler, NR_sched_setscheduler,
             NR_sched_get_priority_max, NR_sched_get_priority_min, NR_sched_rr_get_interval,
             NR_sched_rr_get_interval_time64, NR_sched_getattr, NR_sched_setattr);
    EACH_OF(size, 0, 1, 3, 8, 16) {
        FAKE(size, sched_getaffinity, 0, 128, pattern(128));
        FAKE(0, sched_setaffinity, 0, size, pattern(16));
    }
    EACH_OF(policy, 0, 1, 6, 7, 0x19, 0x40000000, 0x40000001, 0x40000019) {
        FAKE(policy, sched_getscheduler, 0);
        FAKE(0, sched_setscheduler, 0, policy, pattern(4));
    }
    BOTH(sched_getparam, 0, pattern(4));
    BOTH(sched_rr_get_interval, 0, pattern(16));
    BOTH(sched_rr_get_interval_time64, 0, pattern(16));
    EACH_OF(size, 0, 4, 47, 48, 52, 56, 60) {
        FAKE(0, sched_setattr, 0, attributes(size, 0x61), 0);
        FAKE(0, sched_getattr, 0, attributes(size, 0x18), size, 1);
    }
    EACH_OF(flags, 8, 0x10, -1, 0x100) {
        FAKE(-E2BIG, sched_setattr, 0, attributes(56, flags), 0);
    }
    FAKE(-EINVAL, sched_setattr, 0, with(attributes(48, 8), 4, 4, -1), 0);
    FAKE(0, sched_setattr, 0, at_edge(attributes(56, 0), 52), 0);
    CALL(sched_yield);
    CALL(sched_setattr, -1, attributes(48, 0), 0);
    CALL(sched_getparam, 0, pattern(4));
}

static void machine(void) {
    EXTREMES(NR_uname, NR_olduname, NR_oldolduname, NR_sysinfo, NR_getrandom, NR_sethostname,
             NR_setdomainname, NR__sysctl, NR_acct, NR_vhangup, NR_syslog, NR_reboot,
             NR_init_module, NR_finit_module, NR_delete_module, NR_kexec_load, NR_lookup_dcookie,
             NR_perf_event_open, NR_bpf);
    BOTH(uname, pattern(390));
    BOTH(sysinfo, pattern(112));
    BOTH(_sysctl, pattern(80));
    FAKE(4, getrandom, "abcdef", 6, 7);
    EACH_OF(size, 0, 4, 64, 65) {
        FAKE(0, sethostname, pattern(80), HIGH(size));
    }
    EACH(action, 0, 11) {
        FAKE(2, syslog, action, "hello", 5);
        FAKE(0, syslog, 8, NULL, action - 1);
    }
    FAKE(-EPERM, acct, "file");
    FAKE(-EPERM, reboot, 0xfee1dead, 672274793, 0xa1b2c3d4, "command");
    FAKE(-EPERM, init_module, pattern(8), 8, "a=b");
    FAKE(-EPERM, finit_module, -1, "a=b", 7);
    FAKE(-EPERM, delete_module, "name", O_TRUNC);
    EACH_OF(count, 0, 2, 17) {
        FAKE(-EPERM, kexec_load, 1, count, pattern(600), 0x3e0000 | count);
    }
    FAKE(-EPERM, kexec_file_load, -1, -2, 4, "abc", BIG);
    FAKE(2, lookup_dcookie, WIDE(0xfedcba9876543210), "abc", 3);
    EACH(command, 0, 40) {
        FAKE(-EPERM, bpf, command, NULL, 8);
    }
    EXTREMES(NR_sysfs, NR_create_module, NR_get_kernel_syms, NR_query_module, NR_nfsservctl,
             NR_getpmsg, NR_putpmsg, NR_afs_syscall, NR_tuxcall, NR_security, NR_epoll_ctl_old,
             NR_epoll_wait_old, NR_vserver, NR_bdflush, NR_break, NR_ftime, NR_gtty, NR_idle,
             NR_lock, NR_mpx, NR_prof, NR_profil, NR_stty, NR_ulimit);
}

static void probe(void) {
    limits();
    scheduling();
    machine();
}
