// Descriptor control and file locks.
#include "syscalls/description.h"

UNDECODED(fcntl, CLASS_DESC, 3);
UNDECODED(flock, CLASS_DESC, 2);
UNDECODED(fcntl64, CLASS_DESC, 3);
