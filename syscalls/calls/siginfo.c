// What comes with a signal.
#include "syscalls/calls/layouts.h"
#include "syscalls/names.h"

enum { SIGNAL_AT = 0, ERRNO_AT = 4, CODE_AT = 8 };

static ENUM(any_code, 4, nullptr, NAMED(SI_USER, 0), NAMED(SI_KERNEL, 128),
            NAMED(SI_QUEUE, 0xffffffff), NAMED(SI_TIMER, 0xfffffffe), NAMED(SI_MESGQ, 0xfffffffd),
            NAMED(SI_ASYNCIO, 0xfffffffc), NAMED(SI_SIGIO, 0xfffffffb), NAMED(SI_TKILL, 0xfffffffa),
            NAMED(SI_DETHREAD, 0xfffffff9), NAMED(SI_ASYNCNL, 0xffffffc4));
static ENUM(ill_code, 4, nullptr, NAMED(ILL_ILLOPC, 1), NAMED(ILL_ILLOPN, 2), NAMED(ILL_ILLADR, 3),
            NAMED(ILL_ILLTRP, 4), NAMED(ILL_PRVOPC, 5), NAMED(ILL_PRVREG, 6), NAMED(ILL_COPROC, 7),
            NAMED(ILL_BADSTK, 8));
static ENUM(trap_code, 4, nullptr, NAMED(TRAP_BRKPT, 1), NAMED(TRAP_TRACE, 2),
            NAMED(TRAP_BRANCH, 3), NAMED(TRAP_HWBKPT, 4), NAMED(TRAP_UNK, 5), NAMED(TRAP_PERF, 6));
static ENUM(bus_code, 4, nullptr, NAMED(BUS_ADRALN, 1), NAMED(BUS_ADRERR, 2), NAMED(BUS_OBJERR, 3),
            NAMED(BUS_MCEERR_AR, 4), NAMED(BUS_MCEERR_AO, 5));
static ENUM(fpe_code, 4, nullptr, NAMED(FPE_INTDIV, 1), NAMED(FPE_INTOVF, 2), NAMED(FPE_FLTDIV, 3),
            NAMED(FPE_FLTOVF, 4), NAMED(FPE_FLTUND, 5), NAMED(FPE_FLTRES, 6), NAMED(FPE_FLTINV, 7),
            NAMED(FPE_FLTSUB, 8), NAMED(FPE_FLTUNK, 14), NAMED(FPE_CONDTRAP, 15));
static ENUM(segv_code, 4, nullptr, NAMED(SEGV_MAPERR, 1), NAMED(SEGV_ACCERR, 2),
            NAMED(SEGV_BNDERR, 3), NAMED(SEGV_PKUERR, 4), NAMED(SEGV_ACCADI, 5),
            NAMED(SEGV_ADIDERR, 6), NAMED(SEGV_ADIPERR, 7), NAMED(SEGV_MTEAERR, 8),
            NAMED(SEGV_MTESERR, 9), NAMED(SEGV_CPERR, 10));
static ENUM(child_code, 4, nullptr, NAMED(CLD_EXITED, 1), NAMED(CLD_KILLED, 2),
            NAMED(CLD_DUMPED, 3), NAMED(CLD_TRAPPED, 4), NAMED(CLD_STOPPED, 5),
            NAMED(CLD_CONTINUED, 6));
static ENUM(poll_code, 4, nullptr, NAMED(POLL_IN, 1), NAMED(POLL_OUT, 2), NAMED(POLL_MSG, 3),
            NAMED(POLL_ERR, 4), NAMED(POLL_PRI, 5), NAMED(POLL_HUP, 6));
static ENUM(sys_code, 4, nullptr, NAMED(SYS_SECCOMP, 1), NAMED(SYS_USER_DISPATCH, 2));

static int int_at(const char *info, size_t offset) {
    return (int)load(info + offset, sizeof(int));
}

static void decode_errno(struct decoder *decoder, uint64_t error) {
    const char *name = errno_name((int)error);
    if (name)
        emit_constant(decoder, RADIX_UNSIGNED, error, name);
    else
        emit_number(decoder, RADIX_UNSIGNED, error);
}

static void decode_child_status(struct decoder *decoder, uint64_t status) {
    decode_scalar(
        decoder, int_at(decoder->record, CODE_AT) == CLD_EXITED ? &type_int : &type_signal, status);
}

static void decode_refused_call(struct decoder *decoder, struct bytes call) {
    decode_call_number(decoder, load(call.data, sizeof(int)),
                       (uint32_t)int_at(call.data, sizeof(int)));
}

SCALAR(error_number, 4, decode_errno);
static SCALAR(child_status, 4, decode_child_status);
static RECORD(refused_call, 8, decode_refused_call);

static bool has_value(const struct decoder *decoder) {
    return load_word(decoder, decoder->record + (decoder->call->abi == ABI_32 ? 20 : 24), 0) != 0;
}

#define SENDER MEMBER(si_pid, pid, 16, .offset32 = 12), MEMBER(si_uid, uid, 20, .offset32 = 16)
#define SIGVAL(...)                                                                                \
    MEMBER(si_int, int, 24, .offset32 = 20, __VA_ARGS__),                                          \
        MEMBER(si_ptr, address, 24, .offset32 = 20, __VA_ARGS__)

static const struct field nothing[] = {{}};
static const struct field sent[] = {SENDER, {}};
static const struct field queued[] = {SENDER, SIGVAL(.when = has_value), {}};
static const struct field anonymous[] = {SIGVAL(.when = has_value), {}};
static const struct field timer[] = {MEMBER(si_timerid, xint, 16, .offset32 = 12),
                                     MEMBER(si_overrun, int, 20, .offset32 = 16),
                                     SIGVAL(),
                                     {}};
static const struct field fault[] = {MEMBER(si_addr, address, 16, .offset32 = 12), {}};
static const struct field child[] = {SENDER,
                                     MEMBER(si_status, child_status, 24, .offset32 = 20),
                                     MEMBER(si_utime, ticks, 32, .offset32 = 24),
                                     MEMBER(si_stime, ticks, 40, .offset32 = 28),
                                     {}};
static const struct field ready[] = {
    MEMBER(si_band, long, 16, .offset32 = 12), MEMBER(si_fd, fd, 24, .offset32 = 16), {}};
static const struct field refused[] = {MEMBER(si_call_addr, address, 16, .offset32 = 12),
                                       MEMBER(si_syscall, refused_call, 24, .offset32 = 16),
                                       MEMBER(si_arch, audit_arch, 28, .offset32 = 20),
                                       {}};

// The signals that the kernel raises with codes and members of their own.
static const struct cause {
    const struct type *codes;
    const struct field *members;
} causes[] = {
    [SIGILL] = {&type_ill_code, fault},   [SIGTRAP] = {&type_trap_code, fault},
    [SIGBUS] = {&type_bus_code, fault},   [SIGFPE] = {&type_fpe_code, fault},
    [SIGSEGV] = {&type_segv_code, fault}, [SIGCHLD] = {&type_child_code, child},
    [SIGIO] = {&type_poll_code, ready},   [SIGSYS] = {&type_sys_code, refused},
};

static struct cause find_cause(const struct decoder *decoder, const char *info) {
    unsigned signal = (unsigned)int_at(info, SIGNAL_AT);
    int code = int_at(info, CODE_AT);
    struct cause cause = {&type_any_code, queued};
    if (code == SI_USER || code == SI_TKILL) {
        cause.members = sent;
    } else if (code == SI_TIMER) {
        cause.members = timer;
    } else if (code == SI_SIGIO) {
        cause.members = ready;
    } else if (code > 0 && signal < COUNT_OF(causes) && causes[signal].codes) {
        cause.codes = code == SI_KERNEL ? &type_any_code : causes[signal].codes;
        cause.members = signal == SIGIO && code > POLL_HUP ? nothing : causes[signal].members;
    } else if (code > 0 &&
               !load(info + (decoder->call->abi == ABI_32 ? 12 : 16), 2 * sizeof(int))) {
        cause.members = anonymous;
    }
    return cause;
}

static void decode_info(struct decoder *decoder, struct bytes info) {
    emit_mark(decoder, VALUE_STRUCT);
    if (int_at(info.data, SIGNAL_AT)) {
        struct cause cause = find_cause(decoder, info.data);
        decode_member(decoder, "si_signo", &type_signal, load(info.data + SIGNAL_AT, sizeof(int)));
        decode_member(decoder, "si_code", cause.codes, load(info.data + CODE_AT, sizeof(int)));
        decode_nonzero_member(decoder, "si_errno", &type_error_number,
                              load(info.data + ERRNO_AT, sizeof(int)));
        decode_members(decoder, cause.members, info.data);
    }
    emit_mark(decoder, VALUE_END);
}
RECORD(siginfo, sizeof(siginfo_t), decode_info, .holds_descriptors = true);

void decode_siginfo(const siginfo_t *info, struct emitter *emitter) {
    static const struct call native = {.abi = ABI_64};
    struct decoder decoder = {.call = &native, .emitter = emitter};
    decode_object(&decoder, &type_siginfo, (const char *)info);
}
