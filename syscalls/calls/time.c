// Clocks, sleeps and timers.
#include "syscalls/calls/spelling.h"
#include "syscalls/names.h"

#include <signal.h>

enum { TICKS_PER_SECOND = 100 };

static void emit_date(struct decoder *decoder, int64_t seconds, uint64_t nanoseconds) {
    emit(decoder, &(struct value){.kind = VALUE_DATE,
                                  .number = (uint64_t)seconds,
                                  .length = (uint32_t)nanoseconds,
                                  .digits = 9});
}

// Further from the epoch, the year would overflow an int.
static bool has_date(int64_t seconds) {
    return seconds > -(INT64_C(1) << 55) && seconds < INT64_C(1) << 55;
}

void emit_date_comment(struct decoder *decoder, int64_t seconds, uint64_t nanoseconds) {
    if ((!seconds && !nanoseconds) || nanoseconds >= NS_PER_S || !has_date(seconds))
        return;
    emit_mark(decoder, VALUE_COMMENT);
    emit_date(decoder, seconds, nanoseconds);
    emit_mark(decoder, VALUE_END);
}

static void decode_time(struct decoder *decoder, uint64_t seconds) {
    emit_number(decoder, RADIX_SIGNED, seconds);
    emit_date_comment(decoder, (int64_t)seconds, 0);
}
SCALAR(time, LONG, decode_time, .radix = RADIX_SIGNED);

static void note_date(struct decoder *decoder) {
    if (decoder->call->result && has_date(decoder->call->result))
        emit_date(decoder, decoder->call->result, 0);
}

static void decode_ticks(struct decoder *decoder, uint64_t ticks) {
    emit_number(decoder, RADIX_UNSIGNED, ticks);
    if (!ticks)
        return;
    open_names(decoder, VALUE_COMMENT);
    emit_number(decoder, RADIX_UNSIGNED, ticks / TICKS_PER_SECOND);
    emit_syntax(decoder, ".");
    emit(decoder, &(struct value){.number = ticks % TICKS_PER_SECOND, .digits = 2});
    emit_syntax(decoder, " s");
    emit_mark(decoder, VALUE_END);
}
SCALAR(ticks, LONG, decode_ticks);

ENUM(clock, 4, "CLOCK_???", NAMED(CLOCK_REALTIME, 0), NAMED(CLOCK_MONOTONIC, 1),
     NAMED(CLOCK_PROCESS_CPUTIME_ID, 2), NAMED(CLOCK_THREAD_CPUTIME_ID, 3),
     NAMED(CLOCK_MONOTONIC_RAW, 4), NAMED(CLOCK_REALTIME_COARSE, 5),
     NAMED(CLOCK_MONOTONIC_COARSE, 6), NAMED(CLOCK_BOOTTIME, 7), NAMED(CLOCK_REALTIME_ALARM, 8),
     NAMED(CLOCK_BOOTTIME_ALARM, 9), NAMED(CLOCK_SGI_CYCLE, 10), NAMED(CLOCK_TAI, 11));
static ENUM(interval_timer, 4, "ITIMER_???", NAMED(ITIMER_REAL, 0), NAMED(ITIMER_VIRTUAL, 1),
            NAMED(ITIMER_PROF, 2));
static FLAGS(timer_flags, 4, "TIMER_???", NAMED(TIMER_ABSTIME, 1));
static FLAGS(timerfd_flags, 4, "TFD_???", NAMED(TFD_TIMER_ABSTIME, 0x1),
             NAMED(TFD_TIMER_CANCEL_ON_SET, 0x2), NAMED(TFD_CLOEXEC, 0x80000),
             NAMED(TFD_NONBLOCK, 0x800));

STRUCT(timespec, SIZES(16, 8), MEMBER(tv_sec, long, 0), MEMBER(tv_nsec, ulong, 8, .offset32 = 4));
STRUCT(timeval, SIZES(16, 8), MEMBER(tv_sec, long, 0), MEMBER(tv_usec, ulong, 8, .offset32 = 4));
STRUCT(timespec64, 16, MEMBER(tv_sec, int64, 0), MEMBER(tv_nsec, uint64, 8));
STRUCT(timeval64, 16, MEMBER(tv_sec, int64, 0), MEMBER(tv_usec, uint64, 8));
static STRUCT(itimerspec64, 32, MEMBER(it_interval, timespec64, 0),
              MEMBER(it_value, timespec64, 16));
static STRUCT(itimerspec, SIZES(32, 16), MEMBER(it_interval, timespec, 0),
              MEMBER(it_value, timespec, 16, .offset32 = 8));
static STRUCT(itimerval, SIZES(32, 16), MEMBER(it_interval, timeval, 0),
              MEMBER(it_value, timeval, 16, .offset32 = 8));
static STRUCT(timezone, 8, MEMBER(tz_minuteswest, int, 0), MEMBER(tz_dsttime, int, 4));
static STRUCT(tms, SIZES(32, 16), MEMBER(tms_utime, ticks, 0),
              MEMBER(tms_stime, ticks, 8, .offset32 = 4),
              MEMBER(tms_cutime, ticks, 16, .offset32 = 8),
              MEMBER(tms_cstime, ticks, 24, .offset32 = 12));

static FLAGS(adjustments, 4, "ADJ_???", NAMED(ADJ_OFFSET_SS_READ, 0xa001),
             NAMED(ADJ_OFFSET_SINGLESHOT, 0x8001), NAMED(ADJ_OFFSET, 0x1),
             NAMED(ADJ_FREQUENCY, 0x2), NAMED(ADJ_MAXERROR, 0x4), NAMED(ADJ_ESTERROR, 0x8),
             NAMED(ADJ_STATUS, 0x10), NAMED(ADJ_TIMECONST, 0x20), NAMED(ADJ_TAI, 0x80),
             NAMED(ADJ_SETOFFSET, 0x100), NAMED(ADJ_MICRO, 0x1000), NAMED(ADJ_NANO, 0x2000),
             NAMED(ADJ_TICK, 0x4000));
static FLAGS(clock_status, 4, "STA_???", NAMED(STA_PLL, 0x1), NAMED(STA_PPSFREQ, 0x2),
             NAMED(STA_PPSTIME, 0x4), NAMED(STA_FLL, 0x8), NAMED(STA_INS, 0x10),
             NAMED(STA_DEL, 0x20), NAMED(STA_UNSYNC, 0x40), NAMED(STA_FREQHOLD, 0x80),
             NAMED(STA_PPSSIGNAL, 0x100), NAMED(STA_PPSJITTER, 0x200), NAMED(STA_PPSWANDER, 0x400),
             NAMED(STA_PPSERROR, 0x800), NAMED(STA_CLOCKERR, 0x1000), NAMED(STA_NANO, 0x2000),
             NAMED(STA_MODE, 0x4000), NAMED(STA_CLK, 0x8000));
static ENUM(clock_state, 4, nullptr, NAMED(TIME_OK, 0), NAMED(TIME_INS, 1), NAMED(TIME_DEL, 2),
            NAMED(TIME_OOP, 3), NAMED(TIME_WAIT, 4), NAMED(TIME_ERROR, 5));

#define TIMEX_MEMBERS(SLOT, number, moment)                                                        \
    SLOT(modes, adjustments, 0), SLOT(offset, number, 1), SLOT(freq, number, 2),                   \
        SLOT(maxerror, number, 3), SLOT(esterror, number, 4), SLOT(status, clock_status, 5),       \
        SLOT(constant, number, 6), SLOT(precision, number, 7), SLOT(tolerance, number, 8),         \
        SLOT(time, moment, 9), SLOT(tick, number, 11), SLOT(ppsfreq, number, 12),                  \
        SLOT(jitter, number, 13), SLOT(shift, int, 14), SLOT(stabil, number, 15),                  \
        SLOT(jitcnt, number, 16), SLOT(calcnt, number, 17), SLOT(errcnt, number, 18),              \
        SLOT(stbcnt, number, 19), SLOT(tai, int, 20)
#define WORD_SLOT(name, type, index) MEMBER(name, type, 8 * (index), .offset32 = 4 * (index))
#define WIDE_SLOT(name, type, index) MEMBER(name, type, 8 * (index))
static STRUCT(timex, SIZES(208, 128), TIMEX_MEMBERS(WORD_SLOT, long, timeval));
static STRUCT(timex64, 208, TIMEX_MEMBERS(WIDE_SLOT, int64, timeval64));

static void note_clock_state(struct decoder *decoder) {
    size_t timex = decoder->call->syscall->id == SYSCALL_adjtimex ? 0 : 1;
    if (fetch(decoder, argument(decoder, timex), type_size(&type_timex, decoder->call->abi)))
        decode_result_constant(decoder, &type_clock_state);
}

static ENUM(notification, 4, "SIGEV_???", NAMED(SIGEV_SIGNAL, 0), NAMED(SIGEV_NONE, 1),
            NAMED(SIGEV_THREAD, 2), NAMED(SIGEV_THREAD_ID, 4));
static STRUCT(sigval, LONG, MEMBER(sival_int, int, 0), MEMBER(sival_ptr, address, 0));

static void decode_sigevent(struct decoder *decoder, struct bytes event) {
    const char *signal = event.data + word_size(decoder);
    const char *target = signal + 2 * sizeof(int);
    uint64_t how = load(signal + sizeof(int), sizeof(int));
    bool signals = how == SIGEV_SIGNAL || how == SIGEV_THREAD || how == SIGEV_THREAD_ID;
    emit_mark(decoder, VALUE_STRUCT);
    if (load_word(decoder, event.data, 0)) {
        label(decoder, "sigev_value");
        decode_object(decoder, &type_sigval, event.data);
    }
    decode_member(decoder, "sigev_signo", signals ? &type_signal : &type_uint,
                  load(signal, sizeof(int)));
    decode_member(decoder, "sigev_notify", &type_notification, how);
    if (how == SIGEV_THREAD_ID) {
        decode_member(decoder, "sigev_notify_thread_id", &type_int, load(target, sizeof(int)));
    } else if (how == SIGEV_THREAD) {
        decode_member(decoder, "sigev_notify_function", &type_address,
                      load_word(decoder, target, 0));
        decode_member(decoder, "sigev_notify_attributes", &type_address,
                      load_word(decoder, target, 1));
    }
    emit_mark(decoder, VALUE_END);
}
RECORD(sigevent, SIZES(32, 20), decode_sigevent);

static bool was_interrupted(const struct decoder *decoder) {
    int error = call_errno(decoder->call);
    return error == ERESTART_RESTARTBLOCK || error == ERESTARTSYS || error == ERESTARTNOHAND ||
           error == ERESTARTNOINTR;
}

static bool relative_sleep_was_interrupted(const struct decoder *decoder) {
    return (uint32_t)argument(decoder, 1) == 0 && was_interrupted(decoder);
}

SYSCALL(time, CLASS_CLOCK, NOTE(note_date), ARGS(OUT(tloc, time)));
SYSCALL(times, 0, ARGS(OUT(buf, tms)));
SYSCALL(gettimeofday, CLASS_CLOCK, ARGS(OUT(tv, timeval), OUT(tz, timezone)));
SYSCALL(stime, 0, FAILS(EPERM), ARGS(IN(tloc, time)));
SYSCALL(settimeofday, CLASS_CLOCK, FAILS(EPERM), ARGS(IN(tv, timeval), IN(tz, timezone)));
SYSCALL(adjtimex, CLASS_CLOCK, FAILS(EPERM), NOTE(note_clock_state), ARGS(OUT(buf, timex)));
SYSCALL(nanosleep, 0, FAILS(EINTR),
        ARGS(IN(req, timespec), OUT(rem, timespec, .filled = was_interrupted)));

SYSCALL(alarm, 0, ARGS(ARG(seconds, uint)));
SYSCALL(getitimer, 0, ARGS(ARG(which, interval_timer), OUT(curr_value, itimerval)));
SYSCALL(setitimer, 0,
        ARGS(ARG(which, interval_timer), IN(new_value, itimerval), OUT(old_value, itimerval)));
SYSCALL(timer_create, 0, FAILS(EAGAIN, ENOMEM),
        ARGS(ARG(clockid, clock), IN(sevp, sigevent), OUT(timerid, int)));
SYSCALL(timer_delete, 0, ARGS(ARG(timerid, int)));
SYSCALL(timer_getoverrun, 0, LIKE(timer_delete));
SYSCALL(timerfd_create, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(clockid, clock), ARG(flags, timerfd_flags)));

// i386 has each of these a second time, with 64-bit seconds.
#define TIMED_CALLS(bits, suffix)                                                                  \
    SYSCALL(clock_gettime##bits, CLASS_CLOCK, ARGS(ARG(clockid, clock), OUT(tp, timespec##bits))); \
    SYSCALL(clock_getres##suffix, CLASS_CLOCK, LIKE(clock_gettime##bits));                         \
    SYSCALL(clock_settime##bits, CLASS_CLOCK, FAILS(EPERM),                                        \
            ARGS(ARG(clockid, clock), IN(tp, timespec##bits)));                                    \
    SYSCALL(clock_adjtime##bits, CLASS_CLOCK, FAILS(EPERM), NOTE(note_clock_state),                \
            ARGS(ARG(clockid, clock), OUT(buf, timex##bits)));                                     \
    SYSCALL(clock_nanosleep##suffix, 0, FAILS(EINTR),                                              \
            ARGS(ARG(clockid, clock), ARG(flags, timer_flags), IN(request, timespec##bits),        \
                 OUT(remain, timespec##bits, .filled = relative_sleep_was_interrupted)));          \
    SYSCALL(timer_settime##bits, 0,                                                                \
            ARGS(ARG(timerid, int), ARG(flags, timer_flags), IN(new_value, itimerspec##bits),      \
                 OUT(old_value, itimerspec##bits)));                                               \
    SYSCALL(timer_gettime##bits, 0, ARGS(ARG(timerid, int), OUT(curr_value, itimerspec##bits)));   \
    SYSCALL(timerfd_settime##bits, CLASS_DESC,                                                     \
            ARGS(ARG(fd, fd), ARG(flags, timerfd_flags), IN(new_value, itimerspec##bits),          \
                 OUT(old_value, itimerspec##bits)));                                               \
    SYSCALL(timerfd_gettime##bits, CLASS_DESC, ARGS(ARG(fd, fd), OUT(curr_value, itimerspec##bits)))

TIMED_CALLS(, );
TIMED_CALLS(64, _time64);
