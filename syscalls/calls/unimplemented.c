// Numbers that no current kernel serves, and numbers without a name.
#include "syscalls/description.h"

const struct syscall described_unknown = {.id = SYSCALL_UNKNOWN, RAW_ARGS(SYSCALL_MAX_ARGS)};

UNDECODED(sysfs, 0, 3);
UNDECODED(create_module, 0, 2);
UNDECODED(get_kernel_syms, 0, 1);
UNDECODED(query_module, 0, 5);
UNDECODED(nfsservctl, 0, 3);
UNDECODED(getpmsg, CLASS_NETWORK, 5);
UNDECODED(putpmsg, CLASS_NETWORK, 5);
UNDECODED(afs_syscall, 0, 5);
UNDECODED(tuxcall, 0, 3);
UNDECODED(security, 0, 3);
UNDECODED(epoll_ctl_old, 0, 4);
UNDECODED(epoll_wait_old, 0, 4);
UNDECODED(vserver, 0, 5);
UNDECODED(bdflush, 0, 2);
UNDECODED(break, CLASS_MEMORY, 0);
UNDECODED(ftime, 0, 0);
UNDECODED(gtty, 0, 2);
UNDECODED(idle, 0, 0);
UNDECODED(lock, 0, 0);
UNDECODED(mpx, 0, 0);
UNDECODED(prof, 0, 0);
UNDECODED(profil, 0, 4);
UNDECODED(stty, 0, 2);
UNDECODED(ulimit, 0, 2);
