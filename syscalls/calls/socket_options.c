// Socket options.
#include "syscalls/description.h"

UNDECODED(setsockopt, CLASS_NETWORK, 5);
UNDECODED(getsockopt, CLASS_NETWORK, 5);
