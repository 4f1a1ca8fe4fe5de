// Waiting for descriptors.
#include "syscalls/description.h"

UNDECODED(poll, CLASS_DESC, 3);
UNDECODED(select, CLASS_DESC, 5);
UNDECODED(epoll_create, CLASS_DESC, 1);
UNDECODED(epoll_wait, CLASS_DESC, 4);
UNDECODED(epoll_ctl, CLASS_DESC, 4);
UNDECODED(pselect6, CLASS_DESC, 6);
UNDECODED(ppoll, CLASS_DESC, 5);
UNDECODED(epoll_pwait, CLASS_DESC, 6);
UNDECODED(epoll_create1, CLASS_DESC, 1);
UNDECODED(epoll_pwait2, CLASS_DESC, 6);
UNDECODED(_newselect, CLASS_DESC, 5);
UNDECODED(ppoll_time64, CLASS_DESC, 5);
UNDECODED(pselect6_time64, CLASS_DESC, 6);
