// Users, groups and capabilities.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

enum { CAPABILITY_VERSION_2 = 0x20071026, CAPABILITY_VERSION_3 = 0x20080522, CAPABILITY_SETS = 3 };
enum { MOST_GROUPS = 65536 };

static void decode_uid16(struct decoder *decoder, uint64_t uid) {
    bool unchanged = decoder->call->abi == ABI_32 && uid == UINT16_MAX;
    decode_scalar(decoder, &type_uid, unchanged ? UINT32_MAX : uid);
}
SCALAR(uid16, SIZES(4, 2), decode_uid16);

#define LOW_CAPABILITIES(X)                                                                        \
    X(CAP_CHOWN, 0), X(CAP_DAC_OVERRIDE, 1), X(CAP_DAC_READ_SEARCH, 2), X(CAP_FOWNER, 3),          \
        X(CAP_FSETID, 4), X(CAP_KILL, 5), X(CAP_SETGID, 6), X(CAP_SETUID, 7), X(CAP_SETPCAP, 8),   \
        X(CAP_LINUX_IMMUTABLE, 9), X(CAP_NET_BIND_SERVICE, 10), X(CAP_NET_BROADCAST, 11),          \
        X(CAP_NET_ADMIN, 12), X(CAP_NET_RAW, 13), X(CAP_IPC_LOCK, 14), X(CAP_IPC_OWNER, 15),       \
        X(CAP_SYS_MODULE, 16), X(CAP_SYS_RAWIO, 17), X(CAP_SYS_CHROOT, 18), X(CAP_SYS_PTRACE, 19), \
        X(CAP_SYS_PACCT, 20), X(CAP_SYS_ADMIN, 21), X(CAP_SYS_BOOT, 22), X(CAP_SYS_NICE, 23),      \
        X(CAP_SYS_RESOURCE, 24), X(CAP_SYS_TIME, 25), X(CAP_SYS_TTY_CONFIG, 26), X(CAP_MKNOD, 27), \
        X(CAP_LEASE, 28), X(CAP_AUDIT_WRITE, 29), X(CAP_AUDIT_CONTROL, 30), X(CAP_SETFCAP, 31)
#define HIGH_CAPABILITIES(X)                                                                       \
    X(CAP_MAC_OVERRIDE, 32), X(CAP_MAC_ADMIN, 33), X(CAP_SYSLOG, 34), X(CAP_WAKE_ALARM, 35),       \
        X(CAP_BLOCK_SUSPEND, 36), X(CAP_AUDIT_READ, 37), X(CAP_PERFMON, 38), X(CAP_BPF, 39),       \
        X(CAP_CHECKPOINT_RESTORE, 40)
#define NUMBER(name, number) {#name, sizeof #name - 1, number}
#define BIT(name, number) {"1<<" #name, sizeof "1<<" #name - 1, 1U << (number) % 32}

ENUM(capability, LONG, "CAP_???", LOW_CAPABILITIES(NUMBER), HIGH_CAPABILITIES(NUMBER));
static FLAGS(low_capabilities, 4, "CAP_???", LOW_CAPABILITIES(BIT));
static FLAGS(high_capabilities, 4, "CAP_???", HIGH_CAPABILITIES(BIT));
static ENUM(capability_version, 4, "_LINUX_CAPABILITY_VERSION_???",
            NAMED(_LINUX_CAPABILITY_VERSION_1, 0x19980330),
            NAMED(_LINUX_CAPABILITY_VERSION_2, CAPABILITY_VERSION_2),
            NAMED(_LINUX_CAPABILITY_VERSION_3, CAPABILITY_VERSION_3));
static STRUCT(capability_header, 8, MEMBER(version, capability_version, 0), MEMBER(pid, pid, 4));

static void follow_capabilities(struct decoder *decoder, uint64_t address, uint64_t) {
    static const char *const sets[CAPABILITY_SETS] = {"effective", "permitted", "inheritable"};
    uint32_t halves[2][CAPABILITY_SETS] = {};
    const char *header = fetch_earlier(decoder, argument(decoder, 0), type_capability_header.size);
    uint64_t version = header ? load(header, sizeof(uint32_t)) : 0;
    bool wide = version == CAPABILITY_VERSION_2 || version == CAPABILITY_VERSION_3;
    size_t size = wide ? sizeof halves : sizeof halves[0];
    const char *data = header ? fetch(decoder, address, size) : nullptr;
    if (!data) {
        emit_address(decoder, address);
        return;
    }
    memcpy(halves, data, size);
    emit_mark(decoder, VALUE_STRUCT);
    for (size_t i = 0; i < CAPABILITY_SETS; i++) {
        uint64_t low = halves[0][i];
        uint64_t high = halves[1][i];
        label(decoder, sets[i]);
        open_union(decoder, high << 32 | low);
        if (low || !high)
            decode_scalar(decoder, &type_low_capabilities, low);
        if (high)
            decode_scalar(decoder, &type_high_capabilities, high);
        emit_mark(decoder, VALUE_END);
    }
    emit_mark(decoder, VALUE_END);
}

static void plan_capabilities(struct capture_step *step, const struct detail *) {
    plan_bytes(step, sizeof(uint32_t[2][CAPABILITY_SETS]));
}
static POINTER(capabilities, follow_capabilities, .plan = plan_capabilities);

SYSCALL(capget, CLASS_CREDS, ARGS(IN(hdrp, capability_header), OUT(datap, capabilities)));
SYSCALL(capset, CLASS_CREDS, FAILS(EPERM),
        ARGS(IN(hdrp, capability_header), IN(datap, capabilities)));

static bool groups_fit(const struct decoder *decoder) {
    return (uint32_t)argument(decoder, 0) <= MOST_GROUPS;
}

static bool groups_overflow(const struct decoder *decoder) {
    return !groups_fit(decoder);
}

// On i386 the calls with the plain names take 16-bit ids.
#define ID_CALLS(suffix, id)                                                                       \
    SYSCALL(getuid##suffix, CLASS_CREDS | CLASS_PURE);                                             \
    SYSCALL(geteuid##suffix, CLASS_CREDS | CLASS_PURE);                                            \
    SYSCALL(getgid##suffix, CLASS_CREDS | CLASS_PURE);                                             \
    SYSCALL(getegid##suffix, CLASS_CREDS | CLASS_PURE);                                            \
    SYSCALL(getresuid##suffix, CLASS_CREDS, ARGS(OUT(ruid, id), OUT(euid, id), OUT(suid, id)));    \
    SYSCALL(getresgid##suffix, CLASS_CREDS, LIKE(getresuid##suffix));                              \
    SYSCALL(getgroups##suffix, CLASS_CREDS, ARGS(ARG(size, int), OUT(list, id, BY_RESULT(0))));    \
    SYSCALL(setuid##suffix, CLASS_CREDS, FAILS(EPERM, EAGAIN), ARGS(ARG(uid, id)));                \
    SYSCALL(setgid##suffix, CLASS_CREDS, FAILS(EPERM), LIKE(setuid##suffix));                      \
    SYSCALL(setreuid##suffix, CLASS_CREDS, FAILS(EPERM, EAGAIN),                                   \
            ARGS(ARG(ruid, id), ARG(euid, id)));                                                   \
    SYSCALL(setregid##suffix, CLASS_CREDS, FAILS(EPERM), LIKE(setreuid##suffix));                  \
    SYSCALL(setresuid##suffix, CLASS_CREDS, FAILS(EPERM, EAGAIN),                                  \
            ARGS(ARG(ruid, id), ARG(euid, id), ARG(suid, id)));                                    \
    SYSCALL(setresgid##suffix, CLASS_CREDS, FAILS(EPERM), LIKE(setresuid##suffix));                \
    SYSCALL(setfsuid##suffix, CLASS_CREDS, ARGS(ARG(fsuid, id)));                                  \
    SYSCALL(setfsgid##suffix, CLASS_CREDS, LIKE(setfsuid##suffix));                                \
    SYSCALL(setgroups##suffix, CLASS_CREDS, FAILS(EPERM, ENOMEM),                                  \
            ARGS(ARG(size, int), IN(list, id, BY_INT_ARG(0), .when = groups_fit),                  \
                 ARG(list, address, REGISTER(1), .when = groups_overflow)))

ID_CALLS(, uid16);
ID_CALLS(32, uid);
