// Clocks, sleeps and timers.
#include "syscalls/decoder.h"
#include "syscalls/names.h"
#include "syscalls/types.h"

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
static SCALAR(time, LONG, decode_time, .radix = RADIX_SIGNED);

static void note_date(struct decoder *decoder) {
    if (decoder->call->result && has_date(decoder->call->result))
        emit_date(decoder, decoder->call->result, 0);
}

static void decode_ticks(struct decoder *decoder, uint64_t ticks) {
    emit_number(decoder, RADIX_UNSIGNED, ticks);
    if (!ticks)
        return;
    emit_mark(decoder, VALUE_COMMENT);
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
static STRUCT(itimerspec, SIZES(32, 16), MEMBER(it_interval, timespec, 0),
              MEMBER(it_value, timespec, 16, .offset32 = 8));
static STRUCT(itimerval, SIZES(32, 16), MEMBER(it_interval, timeval, 0),
              MEMBER(it_value, timeval, 16, .offset32 = 8));
static STRUCT(timezone, 8, MEMBER(tz_minuteswest, int, 0), MEMBER(tz_dsttime, int, 4));
static STRUCT(tms, SIZES(32, 16), MEMBER(tms_utime, ticks, 0),
              MEMBER(tms_stime, ticks, 8, .offset32 = 4),
              MEMBER(tms_cutime, ticks, 16, .offset32 = 8),
              MEMBER(tms_cstime, ticks, 24, .offset32 = 12));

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
SYSCALL(clock_gettime, CLASS_CLOCK, ARGS(ARG(clockid, clock), OUT(tp, timespec)));
SYSCALL(clock_getres, CLASS_CLOCK, LIKE(clock_gettime));
SYSCALL(nanosleep, 0, FAILS(EINTR),
        ARGS(IN(req, timespec), OUT(rem, timespec, .filled = was_interrupted)));
SYSCALL(clock_nanosleep, 0, FAILS(EINTR),
        ARGS(ARG(clockid, clock), ARG(flags, timer_flags), IN(request, timespec),
             OUT(remain, timespec, .filled = relative_sleep_was_interrupted)));

SYSCALL(alarm, 0, ARGS(ARG(seconds, uint)));
SYSCALL(getitimer, 0, ARGS(ARG(which, interval_timer), OUT(curr_value, itimerval)));
SYSCALL(setitimer, 0,
        ARGS(ARG(which, interval_timer), IN(new_value, itimerval), OUT(old_value, itimerval)));
SYSCALL(timer_settime, 0,
        ARGS(ARG(timerid, int), ARG(flags, timer_flags), IN(new_value, itimerspec),
             OUT(old_value, itimerspec)));
SYSCALL(timer_gettime, 0, ARGS(ARG(timerid, int), OUT(curr_value, itimerspec)));
SYSCALL(timer_delete, 0, ARGS(ARG(timerid, int)));
SYSCALL(timer_getoverrun, 0, LIKE(timer_delete));
SYSCALL(timerfd_create, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(clockid, clock), ARG(flags, timerfd_flags)));
SYSCALL(timerfd_settime, CLASS_DESC,
        ARGS(ARG(fd, fd), ARG(flags, timerfd_flags), IN(new_value, itimerspec),
             OUT(old_value, itimerspec)));
SYSCALL(timerfd_gettime, CLASS_DESC, ARGS(ARG(fd, fd), OUT(curr_value, itimerspec)));

UNDECODED(adjtimex, CLASS_CLOCK, 1);
UNDECODED(settimeofday, CLASS_CLOCK, 2);
UNDECODED(timer_create, 0, 3);
UNDECODED(clock_settime, CLASS_CLOCK, 2);
UNDECODED(clock_adjtime, CLASS_CLOCK, 2);
UNDECODED(clock_adjtime64, CLASS_CLOCK, 2);
UNDECODED(clock_getres_time64, CLASS_CLOCK, 2);
UNDECODED(clock_gettime64, CLASS_CLOCK, 2);
UNDECODED(clock_nanosleep_time64, 0, 4);
UNDECODED(clock_settime64, CLASS_CLOCK, 2);
UNDECODED(stime, 0, 1);
UNDECODED(timer_gettime64, 0, 2);
UNDECODED(timer_settime64, 0, 4);
UNDECODED(timerfd_gettime64, CLASS_DESC, 2);
UNDECODED(timerfd_settime64, CLASS_DESC, 4);
