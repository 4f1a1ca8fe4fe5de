// Scheduling, priorities and resource limits.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

enum { KIBIBYTE = 1024, LARGEST_CPU_SET = 1024 };

static void decode_limit(struct decoder *decoder, uint64_t limit) {
    if (limit == UINT64_MAX) {
        emit_constant(decoder, RADIX_UNSIGNED, limit, "RLIM64_INFINITY");
    } else if (limit > KIBIBYTE && limit % KIBIBYTE == 0) {
        emit_symbolic(decoder, RADIX_UNSIGNED, limit);
        emit_number(decoder, RADIX_UNSIGNED, limit / KIBIBYTE);
        emit_syntax(decoder, "*1024");
        emit_mark(decoder, VALUE_END);
    } else {
        emit_number(decoder, RADIX_UNSIGNED, limit);
    }
}
static SCALAR(limit, 8, decode_limit);
static STRUCT(rlimit64, 16, MEMBER(rlim_cur, limit, 0), MEMBER(rlim_max, limit, 8));

static void decode_cpu_set(struct decoder *decoder, struct bytes set) {
    emit_mark(decoder, VALUE_SET);
    for (size_t byte = 0; byte < set.size; byte++)
        for (unsigned bits = (uint8_t)set.data[byte]; bits; bits &= bits - 1)
            emit_number(decoder, RADIX_UNSIGNED, 8 * byte + (size_t)__builtin_ctz(bits));
    emit_mark(decoder, VALUE_END);
}
static BLOB(cpu_set, LARGEST_CPU_SET, decode_cpu_set);

#define USAGE(counter, index) MINOR(ru_##counter, ulong, 8 * (index), .offset32 = 4 * (index))
STRUCT(rusage, SIZES(144, 72), MEMBER(ru_utime, timeval, 0),
       MEMBER(ru_stime, timeval, 16, .offset32 = 8), USAGE(maxrss, 4), USAGE(ixrss, 5),
       USAGE(idrss, 6), USAGE(isrss, 7), USAGE(minflt, 8), USAGE(majflt, 9), USAGE(nswap, 10),
       USAGE(inblock, 11), USAGE(oublock, 12), USAGE(msgsnd, 13), USAGE(msgrcv, 14),
       USAGE(nsignals, 15), USAGE(nvcsw, 16), USAGE(nivcsw, 17));

static ENUM(resource, 4, "RLIMIT_???", NAMED(RLIMIT_CPU, 0), NAMED(RLIMIT_FSIZE, 1),
            NAMED(RLIMIT_DATA, 2), NAMED(RLIMIT_STACK, 3), NAMED(RLIMIT_CORE, 4),
            NAMED(RLIMIT_RSS, 5), NAMED(RLIMIT_NPROC, 6), NAMED(RLIMIT_NOFILE, 7),
            NAMED(RLIMIT_MEMLOCK, 8), NAMED(RLIMIT_AS, 9), NAMED(RLIMIT_LOCKS, 10),
            NAMED(RLIMIT_SIGPENDING, 11), NAMED(RLIMIT_MSGQUEUE, 12), NAMED(RLIMIT_NICE, 13),
            NAMED(RLIMIT_RTPRIO, 14), NAMED(RLIMIT_RTTIME, 15));
static ENUM(usage_scope, 4, "RUSAGE_???", NAMED(RUSAGE_SELF, 0), NAMED(RUSAGE_THREAD, 1),
            NAMED(RUSAGE_CHILDREN, 0xffffffff), NAMED(RUSAGE_BOTH, 0xfffffffe));
static ENUM(priority_scope, 4, "PRIO_???", NAMED(PRIO_PROCESS, 0), NAMED(PRIO_PGRP, 1),
            NAMED(PRIO_USER, 2));

SYSCALL(prlimit64, 0,
        ARGS(ARG(pid, pid), ARG(resource, resource), IN(new_limit, rlimit64),
             OUT(old_limit, rlimit64)));
SYSCALL(getrlimit, 0, ARGS(ARG(resource, resource), OUT(rlim, rlimit64)));
SYSCALL(setrlimit, 0, FAILS(EPERM), ARGS(ARG(resource, resource), IN(rlim, rlimit64)));
SYSCALL(getrusage, 0, ARGS(ARG(who, usage_scope), OUT(usage, rusage)));
SYSCALL(getpriority, 0, ARGS(ARG(which, priority_scope), ARG(who, int)));
SYSCALL(setpriority, 0, FAILS(EACCES, EPERM),
        ARGS(ARG(which, priority_scope), ARG(who, int), ARG(prio, int)));
SYSCALL(sched_yield, 0);
SYSCALL(sched_getaffinity, 0,
        ARGS(ARG(pid, pid), ARG(cpusetsize, uint), OUT(mask, cpu_set, BY_RESULT(1))));
SYSCALL(sched_setaffinity, 0, FAILS(EINVAL, EPERM),
        ARGS(ARG(pid, pid), ARG(cpusetsize, uint), IN(mask, cpu_set, BY_INT_ARG(1))));
SYSCALL(getcpu, 0, ARGS(OUT(cpu, uint), OUT(node, uint), ARG(tcache, address)));

UNDECODED(sched_setparam, 0, 2);
UNDECODED(sched_getparam, 0, 2);
UNDECODED(sched_setscheduler, 0, 3);
UNDECODED(sched_getscheduler, 0, 1);
UNDECODED(sched_get_priority_max, 0, 1);
UNDECODED(sched_get_priority_min, 0, 1);
UNDECODED(sched_rr_get_interval, 0, 2);
UNDECODED(ioprio_set, 0, 3);
UNDECODED(ioprio_get, 0, 2);
UNDECODED(sched_setattr, 0, 3);
UNDECODED(sched_getattr, 0, 4);
UNDECODED(nice, 0, 1);
UNDECODED(sched_rr_get_interval_time64, 0, 2);
UNDECODED(ugetrlimit, 0, 2);
