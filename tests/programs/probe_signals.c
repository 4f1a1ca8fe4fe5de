// Signals, clocks and timers.
// build: tests/differential/build
// older32: rt_sig(queueinfo|timedwait|return)|rt_tgsig|pidfd_send.*\{|sigaltstack|---
// older32: (timer_create|s?time|times|[gs]etitimer|[gs]ettimeofday)\(
// mask: si_pid=(\d+), si_uid=(\d+).* ---
// mask: ^(?:rt_)?sigreturn.* = (.*)
// mask: ^kill\((?:pid=)?(\d+), \S*(?:USR1|10)
// mask: ^times\((buf=(?:buf=)?)
// stops: 6
#include "tests/programs/probe.h"

#include <time.h>

static void *info(int signal, int code) {
    // strace 6.1 takes the times of a 32-bit child as signed.
    void *bytes = with(pattern(128), 24, BY_ABI(0, 8), 0x6400000007);
    return with(with(bytes, 0, 8, signal), 8, 4, code);
}

static void causes(void) {
    EACH_OF(signal, SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGCHLD, SIGIO, SIGSYS) {
        EACH_OF(code, 1, 2, 6, 7, 128) {
            FAKE(0, rt_sigqueueinfo, 1, signal, info(signal, code));
        }
    }
    EACH_OF(code, 0, -1, -2, -5, -6, -60, 5, 128) {
        FAKE(0, rt_tgsigqueueinfo, 1, 2, 99, info(SIGHUP, code));
        FAKE(0, pidfd_send_signal, 77, 64, with(with(zeros(128), 0, 8, 0x200000022), 8, 4, code),
             0);
    }
    EACH_OF(arch, 0xc000003e, 0x40000003, 0xc00000b7, 1) {
        EACH_OF(number, 1, 999, 0x40000001) {
            void *refusal = with(info(SIGSYS, 1), BY_ABI(24, 16), 4, number);
            FAKE(0, rt_sigqueueinfo, 1, 0, with(refusal, BY_ABI(28, 20), 4, arch));
        }
    }
}

static void handling(void) {
    EXTREMES(NR_rt_sigaction, NR_rt_sigprocmask, NR_rt_sigpending, NR_rt_sigsuspend,
             NR_rt_sigtimedwait, NR_rt_sigtimedwait_time64, NR_sigaltstack, NR_signalfd,
             NR_signalfd4, NR_pause, NR_kill, NR_tkill, NR_tgkill, NR_rt_sigqueueinfo,
             NR_rt_tgsigqueueinfo, NR_pidfd_send_signal, NR_signal, NR_sigaction, NR_sigprocmask,
             NR_sigpending, NR_sigsuspend, NR_sgetmask, NR_ssetmask);
    BOTH(rt_sigaction, HIGH(SIGHUP), ones(32),
         with(pattern(32), BY_ABI(24, 12), 8, 0x8000000100000005), 8);
    FAKE(0, rt_sigaction, 33, zeros(32), with(zeros(32), 0, 1, 1), 4);
    BOTH(sigaction, SIGHUP, ones(16), pattern(16));
    EACH_OF(size, 0, 1, 4, 7, 8, 16) {
        BOTH(rt_sigpending, ones(16), size);
        FAKE(0, rt_sigprocmask, size % 4, QUADS(0x8000000100000005, 0), ones(16), size);
        FAKE(-EINTR, rt_sigsuspend, QUADS(6, 0), size);
    }
    EACH_OF(count, 8, 43, 63) {
        FAKE(77, signalfd4, -1, QUADS((1ULL << count) - 1), 8, O_CLOEXEC);
    }
    EACH(count, 20, 22) {
        FAKE(0, sigprocmask, 0, INTS((1 << count) - 1), INTS(5));
        FAKE(5, ssetmask, (1 << count) - 1);
    }
    EACH(handler, 0, 2) {
        FAKE(handler, signal, SIGINT, handler);
    }
    FAKE(-EINTR, sigsuspend, 1, 2, 5);
    FAKE(SIGHUP, rt_sigtimedwait, QUADS(1), info(SIGHUP, 0), pattern(16), 8);
    FAKE(99, rt_sigtimedwait_time64, QUADS(1), NULL, pattern(16), 8);
    BOTH(sigaltstack, pattern(24), LONGS(0, SS_DISABLE, 0));
    CALL(rt_sigpending, zeros(8), 8);
    CALL(rt_sigtimedwait, QUADS(1), zeros(128), zeros(16), 8);
}

static void ignore(int signal) {
    (void)signal;
}

// On i386, only a handler with SA_SIGINFO returns through rt_sigreturn.
static void delivery(void) {
    EACH_OF(flags, 0, SA_SIGINFO) {
        hide();
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore, .sa_flags = flags}, NULL);
        long pid = getpid();
        show();
        SETUP(rt_sigprocmask, SIG_SETMASK, QUADS(0x400000202), NULL, 8);
        CALL(kill, pid, SIGUSR1);
        CALL(rt_sigsuspend, QUADS(0), 8);
    }
}

static void restarts(void) {
    enum { RESTART_SYS = 512, RESTART_NO_HANDLER = 514, RESTART_BLOCK = 516 };
    FAKE(-RESTART_BLOCK, nanosleep, LONGS(2, 0), LONGS(1, 5));
    FAKE(0, restart_syscall);
    EACH(flags, 0, 1) {
        FAKE(-RESTART_NO_HANDLER, clock_nanosleep, 0, flags, LONGS(2, 0), LONGS(1, 5));
    }
    FAKE(-RESTART_SYS, wait4, -1, INTS(0), 0, NULL);
}

static void clocks(void) {
    EXTREMES(NR_time, NR_stime, NR_gettimeofday, NR_settimeofday, NR_nanosleep, NR_alarm,
             NR_getitimer, NR_setitimer, NR_timer_create, NR_timer_delete, NR_timer_getoverrun,
             NR_timerfd_create);
    EACH(clock, -1, 12) {
        FAKE(0, clock_getres, HIGH(clock), pattern(16));
    }
    FAKE(1700000000, time, LONGS(1700000000));
    FAKE(0, stime, LONGS(86400));
    FAKE(123, times, LONGS(0, 1, 100, 12345));
    BOTH(gettimeofday, pattern(16), pattern(8));
    BOTH(settimeofday, pattern(16), pattern(8));
    EACH(state, 0, 6) {
        FAKE(state, adjtimex, with(zeros(208), 0, 4, 0x2001U << state));
    }
    BOTH(adjtimex, BAD);
    BOTH(adjtimex, ones(208));
    BOTH(nanosleep, pattern(16), pattern(16));
    BOTH(setitimer, 1, pattern(32), pattern(32));
    BOTH(getitimer, 2, pattern(32));
    EACH(how, 0, 5) {
        FAKE(0, timer_create, 1,
             with(with(pattern(64), sizeof(long), 4, 10), sizeof(long) + 4, 4, how), INTS(3));
    }
    FAKE(-EINVAL, timer_create, 0, zeros(64), INTS(3));
    CALL(nanosleep, LONGS(0, 1), zeros(16));
    CALL(clock_nanosleep, CLOCK_MONOTONIC, TIMER_ABSTIME, zeros(16), zeros(16));
    CALL(getitimer, 0, pattern(32));
}

#define TIMED_CALLS(bits, suffix)                                                                  \
    BOTH(clock_gettime##bits, 1, pattern(16));                                                     \
    BOTH(clock_getres##suffix, 99, BAD);                                                           \
    BOTH(clock_settime##bits, 0, pattern(16));                                                     \
    BOTH(clock_adjtime##bits, 0, pattern(208));                                                    \
    BOTH(clock_nanosleep##suffix, 0, BIG, pattern(16), pattern(16));                               \
    BOTH(timer_settime##bits, BIG, 1, pattern(32), pattern(32));                                   \
    BOTH(timer_gettime##bits, BIG, pattern(32));                                                   \
    BOTH(timerfd_settime##bits, BIG, 3, pattern(32), pattern(32));                                 \
    BOTH(timerfd_gettime##bits, BIG, pattern(32))

static void probe(void) {
    causes();
    handling();
    delivery();
    restarts();
    clocks();
    TIMED_CALLS(, );
    TIMED_CALLS(64, _time64);
}
