// Device control.
#include "syscalls/description.h"

UNDECODED(ioctl, CLASS_DESC, 3);
