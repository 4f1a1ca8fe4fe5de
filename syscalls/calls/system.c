// The machine as a whole.
#include "syscalls/description.h"

UNDECODED(uname, 0, 1);
UNDECODED(sysinfo, 0, 1);
UNDECODED(syslog, 0, 3);
UNDECODED(vhangup, 0, 0);
UNDECODED(_sysctl, 0, 1);
UNDECODED(acct, CLASS_FILE, 1);
UNDECODED(reboot, 0, 4);
UNDECODED(sethostname, 0, 2);
UNDECODED(setdomainname, 0, 2);
UNDECODED(init_module, 0, 3);
UNDECODED(delete_module, 0, 2);
UNDECODED(kexec_load, 0, 4);
UNDECODED(finit_module, CLASS_DESC, 3);
UNDECODED(getrandom, 0, 3);
UNDECODED(kexec_file_load, CLASS_DESC, 5);
UNDECODED(oldolduname, 0, 1);
UNDECODED(olduname, 0, 1);
