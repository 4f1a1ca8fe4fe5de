// Mounts, swap and quotas.
#include "syscalls/description.h"

UNDECODED(pivot_root, CLASS_FILE, 2);
UNDECODED(mount, CLASS_FILE, 5);
UNDECODED(umount2, CLASS_FILE, 2);
UNDECODED(swapon, CLASS_FILE, 2);
UNDECODED(swapoff, CLASS_FILE, 1);
UNDECODED(quotactl, CLASS_FILE, 4);
UNDECODED(open_tree, CLASS_FILE | CLASS_DESC, 3);
UNDECODED(move_mount, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(fsopen, CLASS_DESC, 2);
UNDECODED(fsconfig, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(fsmount, CLASS_DESC, 3);
UNDECODED(fspick, CLASS_FILE | CLASS_DESC, 3);
UNDECODED(mount_setattr, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(quotactl_fd, CLASS_DESC, 4);
UNDECODED(statmount, 0, 4);
UNDECODED(listmount, 0, 4);
UNDECODED(open_tree_attr, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(umount, CLASS_FILE, 1);
