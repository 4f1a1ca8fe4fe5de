// Opening, copying and closing descriptors.
#include "syscalls/description.h"

UNDECODED(open, CLASS_FILE | CLASS_DESC, 3);
UNDECODED(close, CLASS_DESC, 1);
UNDECODED(pipe, CLASS_DESC, 1);
UNDECODED(dup, CLASS_DESC, 1);
UNDECODED(dup2, CLASS_DESC, 2);
UNDECODED(creat, CLASS_FILE | CLASS_DESC, 2);
UNDECODED(openat, CLASS_FILE | CLASS_DESC, 4);
UNDECODED(eventfd, CLASS_DESC, 1);
UNDECODED(eventfd2, CLASS_DESC, 2);
UNDECODED(dup3, CLASS_DESC, 3);
UNDECODED(pipe2, CLASS_DESC, 2);
UNDECODED(name_to_handle_at, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(open_by_handle_at, CLASS_DESC, 3);
UNDECODED(memfd_create, CLASS_DESC, 2);
UNDECODED(close_range, 0, 3);
UNDECODED(openat2, CLASS_FILE | CLASS_DESC, 4);
UNDECODED(memfd_secret, CLASS_DESC, 1);
