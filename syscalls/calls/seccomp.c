// System call filters.
#include "syscalls/calls/spelling.h"

#include <linux/audit.h>

enum { X32_CALL_BIT = 0x40000000 };

ENUM(audit_arch, 4, "AUDIT_ARCH_???", NAMED(AUDIT_ARCH_SPARC, 2),
     NAMED(AUDIT_ARCH_I386, 0x40000003), NAMED(AUDIT_ARCH_M68K, 4), NAMED(AUDIT_ARCH_MIPS, 8),
     NAMED(AUDIT_ARCH_MIPSEL, 0x40000008), NAMED(AUDIT_ARCH_MIPS64, 0x80000008),
     NAMED(AUDIT_ARCH_MIPS64N32, 0xa0000008), NAMED(AUDIT_ARCH_MIPSEL64, 0xc0000008),
     NAMED(AUDIT_ARCH_MIPSEL64N32, 0xe0000008), NAMED(AUDIT_ARCH_PARISC, 15),
     NAMED(AUDIT_ARCH_PARISC64, 0x8000000f), NAMED(AUDIT_ARCH_PPC, 20),
     NAMED(AUDIT_ARCH_PPC64, 0x80000015), NAMED(AUDIT_ARCH_PPC64LE, 0xc0000015),
     NAMED(AUDIT_ARCH_S390, 22), NAMED(AUDIT_ARCH_S390X, 0x80000016), NAMED(AUDIT_ARCH_ARMEB, 40),
     NAMED(AUDIT_ARCH_ARM, 0x40000028), NAMED(AUDIT_ARCH_SH, 42),
     NAMED(AUDIT_ARCH_SHEL, 0x4000002a), NAMED(AUDIT_ARCH_SH64, 0x8000002a),
     NAMED(AUDIT_ARCH_SHEL64, 0xc000002a), NAMED(AUDIT_ARCH_SPARC64, 0x8000002b),
     NAMED(AUDIT_ARCH_H8300, 46), NAMED(AUDIT_ARCH_IA64, 0xc0000032),
     NAMED(AUDIT_ARCH_X86_64, 0xc000003e), NAMED(AUDIT_ARCH_CRIS, 0x4000004c),
     NAMED(AUDIT_ARCH_V850, 0x40000057), NAMED(AUDIT_ARCH_M32R, 88), NAMED(AUDIT_ARCH_OPENRISC, 92),
     NAMED(AUDIT_ARCH_ARCOMPACTBE, 93), NAMED(AUDIT_ARCH_ARCOMPACT, 0x4000005d),
     NAMED(AUDIT_ARCH_XTENSA, 94), NAMED(AUDIT_ARCH_UNICORE, 0x4000006e),
     NAMED(AUDIT_ARCH_NIOS2, 0x40000071), NAMED(AUDIT_ARCH_C6XBE, 140),
     NAMED(AUDIT_ARCH_C6X, 0x4000008c), NAMED(AUDIT_ARCH_HEXAGON, 164),
     NAMED(AUDIT_ARCH_NDS32BE, 167), NAMED(AUDIT_ARCH_NDS32, 0x400000a7),
     NAMED(AUDIT_ARCH_AARCH64, 0xc00000b7), NAMED(AUDIT_ARCH_TILEPRO, 0x400000bc),
     NAMED(AUDIT_ARCH_MICROBLAZE, 189), NAMED(AUDIT_ARCH_TILEGX32, 0x400000bf),
     NAMED(AUDIT_ARCH_TILEGX, 0xc00000bf), NAMED(AUDIT_ARCH_ARCV2BE, 195),
     NAMED(AUDIT_ARCH_ARCV2, 0x400000c3), NAMED(AUDIT_ARCH_RISCV32, 0x400000f3),
     NAMED(AUDIT_ARCH_RISCV64, 0xc00000f3), NAMED(AUDIT_ARCH_CSKY, 0x400000fc),
     NAMED(AUDIT_ARCH_LOONGARCH32, 0x40000102), NAMED(AUDIT_ARCH_LOONGARCH64, 0xc0000102),
     NAMED(AUDIT_ARCH_FRV, 0x5441), NAMED(AUDIT_ARCH_ALPHA, 0xc0009026));
ENUM(seccomp_action, 4, "SECCOMP_RET_???", NAMED(SECCOMP_RET_KILL_PROCESS, 0x80000000),
     NAMED(SECCOMP_RET_KILL_THREAD, 0), NAMED(SECCOMP_RET_TRAP, 0x30000),
     NAMED(SECCOMP_RET_ERRNO, 0x50000), NAMED(SECCOMP_RET_USER_NOTIF, 0x7fc00000),
     NAMED(SECCOMP_RET_TRACE, 0x7ff00000), NAMED(SECCOMP_RET_LOG, 0x7ffc0000),
     NAMED(SECCOMP_RET_ALLOW, 0x7fff0000));
static FLAGS(filter_flags, 4, "SECCOMP_FILTER_FLAG_???", NAMED(SECCOMP_FILTER_FLAG_TSYNC, 0x1),
             NAMED(SECCOMP_FILTER_FLAG_LOG, 0x2), NAMED(SECCOMP_FILTER_FLAG_SPEC_ALLOW, 0x4),
             NAMED(SECCOMP_FILTER_FLAG_NEW_LISTENER, 0x8),
             NAMED(SECCOMP_FILTER_FLAG_TSYNC_ESRCH, 0x10),
             NAMED(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0x20));
static STRUCT(notification_sizes, 6, MEMBER(seccomp_notif, ushort, 0),
              MEMBER(seccomp_notif_resp, ushort, 2), MEMBER(seccomp_data, ushort, 4));

// A call of the caller's own ABI is a macro. Any other is named in a comment.
void decode_call_number(struct decoder *decoder, uint64_t number, uint32_t audit_arch) {
    enum abi abi = audit_arch == AUDIT_ARCH_I386 ? ABI_32
                   : number & X32_CALL_BIT       ? ABI_X32
                                                 : ABI_64;
    bool known = audit_arch == AUDIT_ARCH_I386 || audit_arch == AUDIT_ARCH_X86_64;
    const char *name =
        known ? syscall_by_number(abi, abi == ABI_X32 ? number ^ X32_CALL_BIT : number)->name
              : NULL;
    bool own = name && abi == decoder->call->abi;
    if (own)
        emit_symbolic(decoder, RADIX_UNSIGNED, number);
    else
        emit_number(decoder, RADIX_UNSIGNED, number);
    if (!name)
        return;
    if (own)
        emit_syntax(decoder, "__NR_");
    else
        open_names(decoder, VALUE_COMMENT);
    emit_constant(decoder, RADIX_UNSIGNED, number, name);
    emit_mark(decoder, VALUE_END);
}

#define PLAIN_ARGS ARGS(ARG(flags, xint), ARG(args, address))
static const struct commands operations = {
    .unknown = "SECCOMP_???",
    PLAIN_ARGS,
    COMMANDS(COMMAND(SECCOMP_SET_MODE_STRICT, 0, PLAIN_ARGS),
             COMMAND(SECCOMP_SET_MODE_FILTER, 1,
                     ARGS(ARG(flags, filter_flags), IN(args, seccomp_program))),
             COMMAND(SECCOMP_GET_ACTION_AVAIL, 2, ARGS(ARG(flags, xint), IN(args, seccomp_action))),
             COMMAND(SECCOMP_GET_NOTIF_SIZES, 3,
                     ARGS(ARG(flags, xint), OUT(args, notification_sizes))))};

SYSCALL(seccomp, 0, FAILS(ENOMEM, EINVAL), ARGS(ARG(operation, command)), SWITCH(operations));
