// Tracing and profiling.
#include "syscalls/description.h"

UNDECODED(ptrace, 0, 4);
UNDECODED(lookup_dcookie, 0, 3);
UNDECODED(perf_event_open, CLASS_DESC, 5);
UNDECODED(bpf, CLASS_DESC, 3);
