// Process control.
#include "syscalls/types.h"

static TYPE(task_name, .kind = TYPE_STRING, .size = TASK_NAME_SIZE);
static ENUM(capability, LONG, "CAP_???", NAMED(CAP_CHOWN, 0), NAMED(CAP_DAC_OVERRIDE, 1),
            NAMED(CAP_DAC_READ_SEARCH, 2), NAMED(CAP_FOWNER, 3), NAMED(CAP_FSETID, 4),
            NAMED(CAP_KILL, 5), NAMED(CAP_SETGID, 6), NAMED(CAP_SETUID, 7), NAMED(CAP_SETPCAP, 8),
            NAMED(CAP_LINUX_IMMUTABLE, 9), NAMED(CAP_NET_BIND_SERVICE, 10),
            NAMED(CAP_NET_BROADCAST, 11), NAMED(CAP_NET_ADMIN, 12), NAMED(CAP_NET_RAW, 13),
            NAMED(CAP_IPC_LOCK, 14), NAMED(CAP_IPC_OWNER, 15), NAMED(CAP_SYS_MODULE, 16),
            NAMED(CAP_SYS_RAWIO, 17), NAMED(CAP_SYS_CHROOT, 18), NAMED(CAP_SYS_PTRACE, 19),
            NAMED(CAP_SYS_PACCT, 20), NAMED(CAP_SYS_ADMIN, 21), NAMED(CAP_SYS_BOOT, 22),
            NAMED(CAP_SYS_NICE, 23), NAMED(CAP_SYS_RESOURCE, 24), NAMED(CAP_SYS_TIME, 25),
            NAMED(CAP_SYS_TTY_CONFIG, 26), NAMED(CAP_MKNOD, 27), NAMED(CAP_LEASE, 28),
            NAMED(CAP_AUDIT_WRITE, 29), NAMED(CAP_AUDIT_CONTROL, 30), NAMED(CAP_SETFCAP, 31),
            NAMED(CAP_MAC_OVERRIDE, 32), NAMED(CAP_MAC_ADMIN, 33), NAMED(CAP_SYSLOG, 34),
            NAMED(CAP_WAKE_ALARM, 35), NAMED(CAP_BLOCK_SUSPEND, 36), NAMED(CAP_AUDIT_READ, 37),
            NAMED(CAP_PERFMON, 38), NAMED(CAP_BPF, 39), NAMED(CAP_CHECKPOINT_RESTORE, 40));
static TYPE(area_name, .kind = TYPE_STRING, .size = 81);
static ENUM(area_attribute, LONG, "PR_SET_VMA_???", NAMED(PR_SET_VMA_ANON_NAME, 0));

static const struct commands prctl_commands = {
    .unknown = "PR_???",
    RAW_ARGS(4),
    COMMANDS(COMMAND(PR_SET_NAME, 15, ARGS(IN(name, task_name))),
             COMMAND(PR_GET_NAME, 16, ARGS(OUT(name, task_name))),
             COMMAND(PR_CAPBSET_READ, 23, ARGS(ARG(cap, capability))),
             COMMAND(PR_CAPBSET_DROP, 24, ARGS(ARG(cap, capability))),
             COMMAND(PR_SET_NO_NEW_PRIVS, 38, ARGS(ARG(set, ulong)), RAW_ARGS(3)),
             COMMAND(PR_GET_NO_NEW_PRIVS, 39, RAW_ARGS(4)),
             COMMAND(PR_SET_VMA, 0x53564d41,
                     ARGS(ARG(attr, area_attribute), ARG(addr, address), ARG(size, ulong),
                          IN(name, area_name))))};

SYSCALL(prctl, CLASS_CREDS, ARGS(ARG(op, command)), SWITCH(prctl_commands));
