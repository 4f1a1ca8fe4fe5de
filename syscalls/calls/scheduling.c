// Scheduling, priorities and resource limits.
#include "syscalls/description.h"

UNDECODED(sched_yield, 0, 0);
UNDECODED(getrlimit, 0, 2);
UNDECODED(getrusage, 0, 2);
UNDECODED(getpriority, 0, 2);
UNDECODED(setpriority, 0, 3);
UNDECODED(sched_setparam, 0, 2);
UNDECODED(sched_getparam, 0, 2);
UNDECODED(sched_setscheduler, 0, 3);
UNDECODED(sched_getscheduler, 0, 1);
UNDECODED(sched_get_priority_max, 0, 1);
UNDECODED(sched_get_priority_min, 0, 1);
UNDECODED(sched_rr_get_interval, 0, 2);
UNDECODED(setrlimit, 0, 2);
UNDECODED(sched_setaffinity, 0, 3);
UNDECODED(sched_getaffinity, 0, 3);
UNDECODED(ioprio_set, 0, 3);
UNDECODED(ioprio_get, 0, 2);
UNDECODED(prlimit64, 0, 4);
UNDECODED(getcpu, 0, 3);
UNDECODED(sched_setattr, 0, 3);
UNDECODED(sched_getattr, 0, 4);
UNDECODED(nice, 0, 1);
UNDECODED(sched_rr_get_interval_time64, 0, 2);
UNDECODED(ugetrlimit, 0, 2);
