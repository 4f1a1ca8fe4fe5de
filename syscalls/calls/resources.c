// Resource limits and usage.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

enum { KIBIBYTE = 1024 };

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

static void decode_word_limit(struct decoder *decoder, uint64_t limit) {
    if (decoder->call->abi == ABI_32 && limit == UINT32_MAX)
        emit_constant(decoder, RADIX_UNSIGNED, limit, "RLIM_INFINITY");
    else
        decode_limit(decoder, limit);
}
static SCALAR(word_limit, LONG, decode_word_limit);
static STRUCT(rlimit, SIZES(16, 8), MEMBER(rlim_cur, word_limit, 0),
              MEMBER(rlim_max, word_limit, 8, .offset32 = 4));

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

SYSCALL(prlimit64, 0,
        ARGS(ARG(pid, pid), ARG(resource, resource), IN(new_limit, rlimit64),
             OUT(old_limit, rlimit64)));
SYSCALL(getrlimit, 0, ARGS(ARG(resource, resource), OUT(rlim, rlimit)));
SYSCALL(ugetrlimit, 0, LIKE(getrlimit));
SYSCALL(setrlimit, 0, FAILS(EPERM), ARGS(ARG(resource, resource), IN(rlim, rlimit)));
SYSCALL(getrusage, 0, ARGS(ARG(who, usage_scope), OUT(usage, rusage)));
