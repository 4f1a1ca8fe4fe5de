// Numbers that no current kernel serves, and numbers without a name.
#include "syscalls/description.h"

const struct syscall described_unknown = {.id = SYSCALL_UNKNOWN, RAW_ARGS(SYSCALL_MAX_ARGS)};

SYSCALL(sysfs, 0, RAW_ARGS(3));
SYSCALL(create_module, 0, RAW_ARGS(2));
SYSCALL(get_kernel_syms, 0, RAW_ARGS(1));
SYSCALL(query_module, 0, RAW_ARGS(5));
SYSCALL(nfsservctl, 0, RAW_ARGS(3));
SYSCALL(getpmsg, CLASS_NETWORK, RAW_ARGS(5));
SYSCALL(putpmsg, CLASS_NETWORK, RAW_ARGS(5));
SYSCALL(afs_syscall, 0, RAW_ARGS(5));
SYSCALL(tuxcall, 0, RAW_ARGS(3));
SYSCALL(security, 0, RAW_ARGS(3));
SYSCALL(epoll_ctl_old, 0, RAW_ARGS(4));
SYSCALL(epoll_wait_old, 0, RAW_ARGS(4));
SYSCALL(vserver, 0, RAW_ARGS(5));
SYSCALL(bdflush, 0, RAW_ARGS(2));
SYSCALL(break, CLASS_MEMORY);
SYSCALL(ftime, 0);
SYSCALL(gtty, 0, RAW_ARGS(2));
SYSCALL(idle, 0);
SYSCALL(lock, 0);
SYSCALL(mpx, 0);
SYSCALL(prof, 0);
SYSCALL(profil, 0, RAW_ARGS(4));
SYSCALL(stty, 0, RAW_ARGS(2));
SYSCALL(ulimit, 0, RAW_ARGS(2));
