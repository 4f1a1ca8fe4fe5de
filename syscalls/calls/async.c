// Asynchronous input and output.
#include "syscalls/description.h"

UNDECODED(io_setup, CLASS_MEMORY, 2);
UNDECODED(io_destroy, CLASS_MEMORY, 1);
UNDECODED(io_getevents, 0, 5);
UNDECODED(io_submit, 0, 3);
UNDECODED(io_cancel, 0, 3);
UNDECODED(io_pgetevents, 0, 6);
UNDECODED(io_uring_setup, CLASS_DESC, 2);
UNDECODED(io_uring_enter, CLASS_DESC | CLASS_SIGNAL, 6);
UNDECODED(io_uring_register, CLASS_DESC | CLASS_MEMORY, 4);
UNDECODED(io_pgetevents_time64, 0, 6);
