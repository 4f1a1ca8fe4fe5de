// Futexes and the per-thread areas that go with them.
#include "syscalls/description.h"

UNDECODED(futex, 0, 6);
UNDECODED(set_tid_address, 0, 1);
UNDECODED(set_robust_list, 0, 2);
UNDECODED(get_robust_list, 0, 3);
UNDECODED(rseq, 0, 4);
UNDECODED(futex_waitv, 0, 5);
UNDECODED(futex_wake, 0, 4);
UNDECODED(futex_wait, 0, 6);
UNDECODED(futex_requeue, 0, 4);
UNDECODED(rseq_slice_yield, 0, 0);
UNDECODED(futex_time64, 0, 6);
