// Sending, handling and waiting for signals.
#include "syscalls/calls/layouts.h"
#include "syscalls/names.h"

enum { SIGNAL_COUNT = 64, RESTORER_FLAG = 0x4000000 };

static void decode_signal(struct decoder *decoder, uint64_t signal) {
    const char *name = signal_name((int)signal);
    if (name)
        emit_constant(decoder, RADIX_SIGNED, signal, name);
    else
        emit_number(decoder, RADIX_SIGNED, signal);
}
SCALAR(signal, 4, decode_signal, .radix = RADIX_SIGNED);

// A set that is two thirds full is shown by what it lacks.
static void decode_signals(struct decoder *decoder, uint64_t members, unsigned count) {
    bool inverted = (unsigned)__builtin_popcountll(members) >= count * 2 / 3;
    emit_mark(decoder, inverted ? VALUE_INVERTED_SET : VALUE_SET);
    uint64_t left = inverted ? ~members & UINT64_MAX >> (SIGNAL_COUNT - count) : members;
    for (; left; left &= left - 1) {
        int signal = __builtin_ctzll(left) + 1;
        emit_constant(decoder, RADIX_SIGNED, (uint64_t)signal, signal_name(signal) + strlen("SIG"));
    }
    emit_mark(decoder, VALUE_END);
}

static void decode_sigset_from(struct decoder *decoder, struct bytes set, size_t least) {
    if (set.size >= least && set.size <= SIGNAL_COUNT / 8)
        decode_signals(decoder, load(set.data, set.size), 8 * roundup((unsigned)set.size, 4));
    else
        emit_address(decoder, set.address);
}

static void decode_sigset(struct decoder *decoder, struct bytes set) {
    decode_sigset_from(decoder, set, word_size(decoder));
}
RECORD(sigset, SIGNAL_COUNT / 8, decode_sigset);
BLOB(sized_sigset, SIGNAL_COUNT / 8 + 1, decode_sigset);

// Only rt_sigpending takes a set that is shorter than a word.
static void decode_short_sigset(struct decoder *decoder, struct bytes set) {
    decode_sigset_from(decoder, set, 1);
}
static BLOB(short_sigset, SIGNAL_COUNT / 8 + 1, decode_short_sigset);
static RECORD(old_sigset, 4, decode_short_sigset);

static void decode_old_mask(struct decoder *decoder, uint64_t mask) {
    decode_signals(decoder, mask, 32);
}
static SCALAR(old_mask, 4, decode_old_mask);

static void decode_handler(struct decoder *decoder, uint64_t handler) {
    if (handler <= 1)
        emit_constant(decoder, RADIX_HEX, handler, handler ? "SIG_IGN" : "SIG_DFL");
    else if (handler == UINT64_MAX)
        emit_constant(decoder, RADIX_HEX, handler, "SIG_ERR");
    else
        emit_address(decoder, handler);
}
static SCALAR(handler, LONG, decode_handler);

static bool has_restorer(const struct decoder *decoder) {
    return load_word(decoder, decoder->record, 1) & RESTORER_FLAG;
}

static FLAGS(action_flags, LONG, "SA_???", NAMED(SA_RESTORER, 0x4000000),
             NAMED(SA_ONSTACK, 0x8000000), NAMED(SA_RESTART, 0x10000000),
             NAMED(SA_INTERRUPT, 0x20000000), NAMED(SA_NODEFER, 0x40000000),
             NAMED(SA_RESETHAND, 0x80000000), NAMED(SA_SIGINFO, 0x4), NAMED(SA_NOCLDSTOP, 0x1),
             NAMED(SA_NOCLDWAIT, 0x2));
static FLAGS(stack_flags, 4, "SS_???", NAMED(SS_ONSTACK, 0x1), NAMED(SS_DISABLE, 0x2),
             NAMED(SS_AUTODISARM, 0x80000000));
static FLAGS(signalfd_flags, 4, "SFD_???", NAMED(SFD_CLOEXEC, 0x80000), NAMED(SFD_NONBLOCK, 0x800));
static FLAGS(pidfd_signal_flags, 4, "PIDFD_SIGNAL_???", NAMED(PIDFD_SIGNAL_THREAD, 0x1),
             NAMED(PIDFD_SIGNAL_THREAD_GROUP, 0x2), NAMED(PIDFD_SIGNAL_PROCESS_GROUP, 0x4));
static ENUM(mask_change, 4, "SIG_???", NAMED(SIG_BLOCK, 0), NAMED(SIG_UNBLOCK, 1),
            NAMED(SIG_SETMASK, 2));
static STRUCT(sigaction, SIZES(32, 20), MEMBER(sa_handler, handler, 0),
              MEMBER(sa_mask, sigset, 24, .offset32 = 12),
              MEMBER(sa_flags, action_flags, 8, .offset32 = 4),
              MEMBER(sa_restorer, address, 16, .offset32 = 8, .when = has_restorer));
static STRUCT(signal_stack, SIZES(24, 12), MEMBER(ss_sp, address, 0),
              MEMBER(ss_flags, stack_flags, 8, .offset32 = 4),
              MEMBER(ss_size, ulong, 16, .offset32 = 8));

WHEN_SET(old_has_restorer, 8, sizeof(uint32_t), RESTORER_FLAG)
static STRUCT(old_sigaction, SIZES(24, 16), MEMBER(sa_handler, handler, 0),
              MEMBER(sa_mask, old_sigset, 4), MEMBER(sa_flags, action_flags, 8),
              MEMBER(sa_restorer, address, 12, .when = old_has_restorer));

static void note_handler(struct decoder *decoder) {
    if ((uint64_t)decoder->call->result <= 1)
        emit_syntax(decoder, decoder->call->result ? "SIG_IGN" : "SIG_DFL");
}

static void note_mask(struct decoder *decoder) {
    bool replaced = decoder->call->syscall->id == SYSCALL_ssetmask;
    decode_member(decoder, replaced ? "old mask" : "mask", &type_old_mask,
                  (uint64_t)decoder->call->result);
}

static void note_signal(struct decoder *decoder) {
    if (signal_name((int)decoder->call->result))
        emit_syntax(decoder, signal_name((int)decoder->call->result));
}

SYSCALL(rt_sigaction, CLASS_SIGNAL,
        ARGS(ARG(signum, signal), IN(act, sigaction), OUT(oldact, sigaction),
             ARG(sigsetsize, ulong)));
SYSCALL(rt_sigprocmask, CLASS_SIGNAL,
        ARGS(ARG(how, mask_change), IN(set, sized_sigset, BY_ARG(3)),
             OUT(oldset, sized_sigset, BY_ARG(3)), ARG(sigsetsize, ulong)));
SYSCALL(rt_sigpending, CLASS_SIGNAL,
        ARGS(OUT(set, short_sigset, BY_ARG(1)), ARG(sigsetsize, ulong)));
SYSCALL(rt_sigsuspend, CLASS_SIGNAL,
        ARGS(IN(set, sized_sigset, BY_ARG(1)), ARG(sigsetsize, ulong)));
#define SIGNAL_WAIT(time)                                                                          \
    FAILS(EINTR), NOTE(note_signal),                                                               \
        ARGS(IN(set, sized_sigset, BY_ARG(3)), OUT(info, siginfo), IN(timeout, time),              \
             ARG(sigsetsize, ulong))
SYSCALL(rt_sigtimedwait, CLASS_SIGNAL, SIGNAL_WAIT(timespec));
SYSCALL(rt_sigtimedwait_time64, CLASS_SIGNAL, SIGNAL_WAIT(timespec64));
SYSCALL(signalfd, CLASS_DESC | CLASS_SIGNAL, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(fd, fd), IN(mask, sized_sigset, BY_ARG(2)), ARG(sizemask, ulong)));
SYSCALL(sigaltstack, CLASS_SIGNAL, FAILS(ENOMEM),
        ARGS(IN(ss, signal_stack), OUT(old_ss, signal_stack)));
SYSCALL(signalfd4, CLASS_DESC | CLASS_SIGNAL, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(fd, fd), IN(mask, sized_sigset, BY_ARG(2)), ARG(sizemask, ulong),
             ARG(flags, signalfd_flags)));
SYSCALL(pause, CLASS_SIGNAL);
SYSCALL(restart_syscall, 0);

SYSCALL(kill, CLASS_PROCESS | CLASS_SIGNAL, FAILS(ESRCH, EPERM),
        ARGS(ARG(pid, pid), ARG(signum, signal)));
SYSCALL(tkill, CLASS_PROCESS | CLASS_SIGNAL, FAILS(ESRCH),
        ARGS(ARG(tid, pid), ARG(signum, signal)));
SYSCALL(tgkill, CLASS_PROCESS | CLASS_SIGNAL, FAILS(ESRCH),
        ARGS(ARG(tgid, pid), ARG(tid, pid), ARG(signum, signal)));
SYSCALL(rt_sigqueueinfo, CLASS_PROCESS | CLASS_SIGNAL, FAILS(EAGAIN, ESRCH),
        ARGS(ARG(tgid, pid), ARG(signum, signal), IN(info, siginfo)));
SYSCALL(rt_tgsigqueueinfo, CLASS_PROCESS | CLASS_SIGNAL, FAILS(EAGAIN, ESRCH),
        ARGS(ARG(tgid, pid), ARG(tid, pid), ARG(signum, signal), IN(info, siginfo)));
SYSCALL(pidfd_send_signal, CLASS_DESC | CLASS_PROCESS | CLASS_SIGNAL, FAILS(ESRCH, EPERM),
        ARGS(ARG(pidfd, fd), ARG(signum, signal), IN(info, siginfo),
             ARG(flags, pidfd_signal_flags)));

// i386's calls from before there were more than 32 signals.
SYSCALL(signal, CLASS_SIGNAL, RETURNS(xlong), NOTE(note_handler),
        ARGS(ARG(signum, signal), ARG(handler, handler)));
SYSCALL(sigaction, CLASS_SIGNAL,
        ARGS(ARG(signum, signal), IN(act, old_sigaction), OUT(oldact, old_sigaction)));
SYSCALL(sigprocmask, CLASS_SIGNAL,
        ARGS(ARG(how, mask_change), IN(set, old_sigset), OUT(oldset, old_sigset)));
SYSCALL(sigpending, CLASS_SIGNAL, ARGS(OUT(set, old_sigset)));
SYSCALL(sigsuspend, CLASS_SIGNAL, ARGS(ARG(mask, old_mask, REGISTER(2))));
SYSCALL(sgetmask, CLASS_SIGNAL, RETURNS(xlong), NOTE(note_mask));
SYSCALL(ssetmask, CLASS_SIGNAL, RETURNS(xlong), NOTE(note_mask), ARGS(ARG(newmask, old_mask)));
