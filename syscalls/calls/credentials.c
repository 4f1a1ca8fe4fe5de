// Users, groups and capabilities.
#include "syscalls/types.h"

SYSCALL(getuid, CLASS_CREDS | CLASS_PURE);
SYSCALL(geteuid, CLASS_CREDS | CLASS_PURE);
SYSCALL(getgid, CLASS_CREDS | CLASS_PURE);
SYSCALL(getegid, CLASS_CREDS | CLASS_PURE);
SYSCALL(getresuid, CLASS_CREDS, ARGS(OUT(ruid, uid), OUT(euid, uid), OUT(suid, uid)));
SYSCALL(getresgid, CLASS_CREDS, LIKE(getresuid));
SYSCALL(getgroups, CLASS_CREDS, ARGS(ARG(size, int), OUT(list, uid, BY_RESULT(0))));
SYSCALL(setuid, CLASS_CREDS, FAILS(EPERM, EAGAIN), ARGS(ARG(uid, uid)));
SYSCALL(setgid, CLASS_CREDS, FAILS(EPERM), LIKE(setuid));
SYSCALL(setreuid, CLASS_CREDS, FAILS(EPERM, EAGAIN), ARGS(ARG(ruid, uid), ARG(euid, uid)));
SYSCALL(setregid, CLASS_CREDS, FAILS(EPERM), LIKE(setreuid));
SYSCALL(setresuid, CLASS_CREDS, FAILS(EPERM, EAGAIN),
        ARGS(ARG(ruid, uid), ARG(euid, uid), ARG(suid, uid)));
SYSCALL(setresgid, CLASS_CREDS, FAILS(EPERM), LIKE(setresuid));
SYSCALL(setfsuid, CLASS_CREDS, ARGS(ARG(fsuid, uid)));
SYSCALL(setfsgid, CLASS_CREDS, LIKE(setfsuid));
SYSCALL(setgroups, CLASS_CREDS, FAILS(EPERM, ENOMEM),
        ARGS(ARG(size, int), IN(list, uid, BY_INT_ARG(0))));

UNDECODED(capget, CLASS_CREDS, 2);
UNDECODED(capset, CLASS_CREDS, 2);
UNDECODED(getegid32, CLASS_CREDS | CLASS_PURE, 0);
UNDECODED(geteuid32, CLASS_CREDS | CLASS_PURE, 0);
UNDECODED(getgid32, CLASS_CREDS | CLASS_PURE, 0);
UNDECODED(getgroups32, CLASS_CREDS, 2);
UNDECODED(getresgid32, CLASS_CREDS, 3);
UNDECODED(getresuid32, CLASS_CREDS, 3);
UNDECODED(getuid32, CLASS_CREDS | CLASS_PURE, 0);
UNDECODED(setfsgid32, CLASS_CREDS, 1);
UNDECODED(setfsuid32, CLASS_CREDS, 1);
UNDECODED(setgid32, CLASS_CREDS, 1);
UNDECODED(setgroups32, CLASS_CREDS, 2);
UNDECODED(setregid32, CLASS_CREDS, 2);
UNDECODED(setresgid32, CLASS_CREDS, 3);
UNDECODED(setresuid32, CLASS_CREDS, 3);
UNDECODED(setreuid32, CLASS_CREDS, 2);
UNDECODED(setuid32, CLASS_CREDS, 1);
