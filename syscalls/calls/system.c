// The machine as a whole.
#include "syscalls/types.h"

static FLAGS(random_flags, 4, "GRND_???", NAMED(GRND_NONBLOCK, 0x1), NAMED(GRND_RANDOM, 0x2),
             NAMED(GRND_INSECURE, 0x4));
static STRUCT(utsname, 390, MEMBER(sysname, string, 0, .length = 65),
              MEMBER(nodename, string, 65, .length = 65), MINOR(release, string, 130, .length = 65),
              MINOR(version, string, 195, .length = 65), MINOR(machine, string, 260, .length = 65),
              MINOR(domainname, string, 325, .length = 65));
static STRUCT(
    sysinfo, SIZES(112, 64), MEMBER(uptime, ulong, 0),
    MEMBER(loads, ulong, 8, .offset32 = 4, .length = 3),
    MEMBER(totalram, ulong, 32, .offset32 = 16), MEMBER(freeram, ulong, 40, .offset32 = 20),
    MEMBER(sharedram, ulong, 48, .offset32 = 24), MEMBER(bufferram, ulong, 56, .offset32 = 28),
    MEMBER(totalswap, ulong, 64, .offset32 = 32), MEMBER(freeswap, ulong, 72, .offset32 = 36),
    MEMBER(procs, ushort, 80, .offset32 = 40), MEMBER(totalhigh, ulong, 88, .offset32 = 44),
    MEMBER(freehigh, ulong, 96, .offset32 = 48), MEMBER(mem_unit, uint, 104, .offset32 = 52));

SYSCALL(uname, 0, ARGS(OUT(buf, utsname)));
SYSCALL(sysinfo, 0, ARGS(OUT(info, sysinfo)));
SYSCALL(getrandom, 0, FAILS(EINTR, EAGAIN, ENOSYS),
        ARGS(OUT(buf, binary, BY_RESULT(1)), ARG(buflen, ulong), ARG(flags, random_flags)));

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
UNDECODED(kexec_file_load, CLASS_DESC, 5);
UNDECODED(oldolduname, 0, 1);
UNDECODED(olduname, 0, 1);
