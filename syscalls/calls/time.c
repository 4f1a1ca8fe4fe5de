// Clocks, sleeps and timers.
#include "syscalls/description.h"

UNDECODED(nanosleep, 0, 2);
UNDECODED(getitimer, 0, 2);
UNDECODED(alarm, 0, 1);
UNDECODED(setitimer, 0, 3);
UNDECODED(gettimeofday, CLASS_CLOCK, 2);
UNDECODED(times, 0, 1);
UNDECODED(adjtimex, CLASS_CLOCK, 1);
UNDECODED(settimeofday, CLASS_CLOCK, 2);
UNDECODED(time, CLASS_CLOCK, 1);
UNDECODED(timer_create, 0, 3);
UNDECODED(timer_settime, 0, 4);
UNDECODED(timer_gettime, 0, 2);
UNDECODED(timer_getoverrun, 0, 1);
UNDECODED(timer_delete, 0, 1);
UNDECODED(clock_settime, CLASS_CLOCK, 2);
UNDECODED(clock_gettime, CLASS_CLOCK, 2);
UNDECODED(clock_getres, CLASS_CLOCK, 2);
UNDECODED(clock_nanosleep, 0, 4);
UNDECODED(timerfd_create, CLASS_DESC, 2);
UNDECODED(timerfd_settime, CLASS_DESC, 4);
UNDECODED(timerfd_gettime, CLASS_DESC, 2);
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
