// Calls that only x86 has, or whose arguments are its own.
#include "syscalls/description.h"

UNDECODED(rt_sigreturn, CLASS_SIGNAL, 0);
UNDECODED(modify_ldt, 0, 3);
UNDECODED(arch_prctl, 0, 2);
UNDECODED(iopl, 0, 1);
UNDECODED(ioperm, 0, 3);
UNDECODED(set_thread_area, 0, 1);
UNDECODED(get_thread_area, 0, 1);
UNDECODED(uretprobe, 0, 0);
UNDECODED(uprobe, 0, 0);
UNDECODED(map_shadow_stack, CLASS_MEMORY, 3);
UNDECODED(sigreturn, CLASS_SIGNAL, 0);
UNDECODED(vm86, 0, 5);
UNDECODED(vm86old, 0, 1);
