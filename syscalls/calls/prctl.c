// Process control.
#include "syscalls/description.h"

UNDECODED(prctl, CLASS_CREDS, 5);
