// Tracing other processes.
#include "syscalls/calls/layouts.h"
#include "syscalls/names.h"

enum { NOTE_REGISTERS = 1, NOTE_FLOAT_REGISTERS = 2 };
enum { STOP_ENTRY = 1, STOP_EXIT, STOP_SECCOMP, STOP_DETAILS_AT = 24, STOP_INFO_SIZE = 84 };

FLAGS(ptrace_options, LONG, "PTRACE_O_???", NAMED(PTRACE_O_TRACESYSGOOD, 0x1),
      NAMED(PTRACE_O_TRACEFORK, 0x2), NAMED(PTRACE_O_TRACEVFORK, 0x4),
      NAMED(PTRACE_O_TRACECLONE, 0x8), NAMED(PTRACE_O_TRACEEXEC, 0x10),
      NAMED(PTRACE_O_TRACEVFORKDONE, 0x20), NAMED(PTRACE_O_TRACEEXIT, 0x40),
      NAMED(PTRACE_O_TRACESECCOMP, 0x80), NAMED(PTRACE_O_EXITKILL, 0x100000),
      NAMED(PTRACE_O_SUSPEND_SECCOMP, 0x200000));
static FLAGS(peek_flags, 4, "PTRACE_PEEKSIGINFO_???", NAMED(PTRACE_PEEKSIGINFO_SHARED, 1));
static STRUCT(peek_request, 16, MEMBER(off, uint64, 0), MEMBER(flags, peek_flags, 8),
              MEMBER(nr, uint, 12));
static ENUM(
    register_set, 4, "NT_???", NAMED(NT_PRSTATUS, 1), NAMED(NT_FPREGSET, 2), NAMED(NT_PRPSINFO, 3),
    NAMED(NT_PRXREG, 4), NAMED(NT_PLATFORM, 5), NAMED(NT_AUXV, 6), NAMED(NT_GWINDOWS, 7),
    NAMED(NT_ASRS, 8), NAMED(NT_PSTATUS, 10), NAMED(NT_PSINFO, 13), NAMED(NT_PRCRED, 14),
    NAMED(NT_UTSNAME, 15), NAMED(NT_LWPSTATUS, 16), NAMED(NT_LWPSINFO, 17), NAMED(NT_PRFPXREG, 20),
    NAMED(NT_PPC_VMX, 256), NAMED(NT_PPC_SPE, 257), NAMED(NT_PPC_VSX, 258), NAMED(NT_PPC_TAR, 259),
    NAMED(NT_PPC_PPR, 260), NAMED(NT_PPC_DSCR, 261), NAMED(NT_PPC_EBB, 262), NAMED(NT_PPC_PMU, 263),
    NAMED(NT_PPC_TM_CGPR, 264), NAMED(NT_PPC_TM_CFPR, 265), NAMED(NT_PPC_TM_CVMX, 266),
    NAMED(NT_PPC_TM_CVSX, 267), NAMED(NT_PPC_TM_SPR, 268), NAMED(NT_PPC_TM_CTAR, 269),
    NAMED(NT_PPC_TM_CPPR, 270), NAMED(NT_PPC_TM_CDSCR, 271), NAMED(NT_PPC_PKEY, 272),
    NAMED(NT_PPC_DEXCR, 273), NAMED(NT_PPC_HASHKEYR, 274), NAMED(NT_386_TLS, 512),
    NAMED(NT_386_IOPERM, 513), NAMED(NT_X86_XSTATE, 514), NAMED(NT_X86_SHSTK, 516),
    NAMED(NT_X86_XSAVE_LAYOUT, 517), NAMED(NT_S390_HIGH_GPRS, 768), NAMED(NT_S390_TIMER, 769),
    NAMED(NT_S390_TODCMP, 770), NAMED(NT_S390_TODPREG, 771), NAMED(NT_S390_CTRS, 772),
    NAMED(NT_S390_PREFIX, 773), NAMED(NT_S390_LAST_BREAK, 774), NAMED(NT_S390_SYSTEM_CALL, 775),
    NAMED(NT_S390_TDB, 776), NAMED(NT_S390_VXRS_LOW, 777), NAMED(NT_S390_VXRS_HIGH, 778),
    NAMED(NT_S390_GS_CB, 779), NAMED(NT_S390_GS_BC, 780), NAMED(NT_S390_RI_CB, 781),
    NAMED(NT_S390_PV_CPU_DATA, 782), NAMED(NT_ARM_VFP, 1024), NAMED(NT_ARM_TLS, 1025),
    NAMED(NT_ARM_HW_BREAK, 1026), NAMED(NT_ARM_HW_WATCH, 1027), NAMED(NT_ARM_SYSTEM_CALL, 1028),
    NAMED(NT_ARM_SVE, 1029), NAMED(NT_ARM_PAC_MASK, 1030), NAMED(NT_ARM_PACA_KEYS, 1031),
    NAMED(NT_ARM_PACG_KEYS, 1032), NAMED(NT_ARM_TAGGED_ADDR_CTRL, 1033),
    NAMED(NT_ARM_PAC_ENABLED_KEYS, 1034), NAMED(NT_ARM_SSVE, 1035), NAMED(NT_ARM_ZA, 1036),
    NAMED(NT_ARM_ZT, 1037), NAMED(NT_ARM_FPMR, 1038), NAMED(NT_ARM_POE, 1039),
    NAMED(NT_ARM_GCS, 1040), NAMED(NT_METAG_CBUF, 0x500), NAMED(NT_METAG_RPIPE, 0x501),
    NAMED(NT_METAG_TLS, 0x502), NAMED(NT_ARC_V2, 0x600), NAMED(NT_VMCOREDD, 0x700),
    NAMED(NT_MIPS_DSP, 0x800), NAMED(NT_MIPS_FP_MODE, 0x801), NAMED(NT_MIPS_MSA, 0x802),
    NAMED(NT_RISCV_CSR, 0x900), NAMED(NT_RISCV_VECTOR, 0x901),
    NAMED(NT_RISCV_TAGGED_ADDR_CTRL, 0x902), NAMED(NT_RISCV_USER_CFI, 0x903),
    NAMED(NT_LOONGARCH_CPUCFG, 0xa00), NAMED(NT_LOONGARCH_CSR, 0xa01),
    NAMED(NT_LOONGARCH_LSX, 0xa02), NAMED(NT_LOONGARCH_LASX, 0xa03), NAMED(NT_LOONGARCH_LBT, 0xa04),
    NAMED(NT_PRXFPREG, 0x46e62b7f), NAMED(NT_SIGINFO, 0x53494749), NAMED(NT_FILE, 0x46494c45));
static ENUM(stop_kind, 1, "PTRACE_SYSCALL_INFO_???", NAMED(PTRACE_SYSCALL_INFO_NONE, 0),
            NAMED(PTRACE_SYSCALL_INFO_ENTRY, STOP_ENTRY),
            NAMED(PTRACE_SYSCALL_INFO_EXIT, STOP_EXIT),
            NAMED(PTRACE_SYSCALL_INFO_SECCOMP, STOP_SECCOMP));
static FLAGS(metadata_flags, 8, "SECCOMP_FILTER_FLAG_???", NAMED(SECCOMP_FILTER_FLAG_TSYNC, 1),
             NAMED(SECCOMP_FILTER_FLAG_LOG, 2), NAMED(SECCOMP_FILTER_FLAG_SPEC_ALLOW, 4));

static void follow_register_set(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *before = fetch_given(decoder, address, 2 * word_size(decoder));
    if (!before)
        return;
    bool valid = decoder->phase == PHASE_ENTRY || succeeded(decoder);
    const char *after = valid ? fetch(decoder, address, 2 * word_size(decoder)) : nullptr;
    uint64_t base = load_word(decoder, before, 0);
    uint64_t offered = load_word(decoder, before, 1);
    uint64_t size = after ? load_word(decoder, after, 1) : offered;
    uint32_t set = (uint32_t)argument(decoder, 2);
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "iov_base");
    if (after && (set == NOTE_REGISTERS || set == NOTE_FLOAT_REGISTERS))
        decode_pointee(decoder, set == NOTE_REGISTERS ? &type_registers : &type_float_registers,
                       base, MIN(size, offered));
    else
        emit_address(decoder, base);
    decode_member(decoder, "iov_len", &type_ulong, offered);
    if (size != offered) {
        emit_mark(decoder, VALUE_CHANGED);
        decode_scalar(decoder, &type_ulong, size);
    }
    emit_mark(decoder, VALUE_END);
}
static POINTER(register_vector, follow_register_set, .size = SIZES(16, 8));

static void decode_call_entry(struct decoder *decoder, struct bytes entry, uint32_t arch,
                              bool filtered) {
    static const struct field plain[] = {MEMBER(args, xint64, 8, .length = 6), {}};
    static const struct field with_data[] = {
        MEMBER(args, xint64, 8, .length = 6), MEMBER(ret_data, uint, 56), {}};
    label(decoder, filtered ? "seccomp" : "entry");
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "nr");
    decode_call_number(decoder, load(entry.data, sizeof(uint64_t)), arch);
    decode_leading_members(decoder, filtered ? with_data : plain, entry);
    emit_mark(decoder, VALUE_END);
}

static void decode_call_exit(struct decoder *decoder, struct bytes exit) {
    uint64_t result = load(exit.data, sizeof(uint64_t));
    bool has_flag = exit.size > sizeof result;
    const char *error = has_flag && exit.data[sizeof result] && -result <= MAX_ERRNO
                            ? errno_name((int)-result)
                            : nullptr;
    label(decoder, "exit");
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "rval");
    if (error) {
        emit_symbolic(decoder, RADIX_SIGNED, result);
        emit_syntax(decoder, "-");
        emit_constant(decoder, RADIX_UNSIGNED, -result, error);
        emit_mark(decoder, VALUE_END);
    } else {
        emit_number(decoder, RADIX_SIGNED, result);
    }
    if (has_flag)
        decode_member(decoder, "is_error", &type_uchar, load(exit.data + sizeof result, 1));
    emit_mark(decoder, VALUE_END);
}

static void decode_stop_info(struct decoder *decoder, struct bytes info) {
    static const struct field members[] = {MEMBER(arch, audit_arch, 4),
                                           MEMBER(instruction_pointer, address64, 8),
                                           MEMBER(stack_pointer, address64, 16),
                                           {}};
    if (!info.size) {
        emit_address(decoder, info.address);
        return;
    }
    uint64_t kind = load(info.data, 1);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "op", &type_stop_kind, kind);
    if (info.size >= 2)
        decode_nonzero_member(decoder, "reserved", &type_xchar, load(info.data + 1, 1));
    if (info.size >= 4)
        decode_nonzero_member(decoder, "flags", &type_xshort, load(info.data + 2, 2));
    decode_leading_members(decoder, members, info);
    if (info.size >= STOP_DETAILS_AT + sizeof(uint64_t)) {
        struct bytes details = bytes_from(info, STOP_DETAILS_AT);
        if (kind == STOP_ENTRY || kind == STOP_SECCOMP)
            decode_call_entry(decoder, details, (uint32_t)load(info.data + 4, 4),
                              kind == STOP_SECCOMP);
        else if (kind == STOP_EXIT)
            decode_call_exit(decoder, details);
    }
    emit_mark(decoder, VALUE_END);
}
static BLOB(stop_info, STOP_INFO_SIZE, decode_stop_info);

static void follow_metadata(struct decoder *decoder, uint64_t address, uint64_t size) {
    const char *offset =
        size >= sizeof(uint64_t) ? fetch_earlier(decoder, address, sizeof(uint64_t)) : nullptr;
    if (!offset) {
        emit_address(decoder, address);
        return;
    }
    uint64_t filled = succeeded(decoder) ? (uint64_t)decoder->call->result : 0;
    const char *after =
        filled >= 2 * sizeof(uint64_t) ? fetch(decoder, address, 2 * sizeof(uint64_t)) : nullptr;
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "filter_off", &type_uint64, load(offset, sizeof(uint64_t)));
    if (after)
        decode_member(decoder, "flags", &type_metadata_flags,
                      load(after + sizeof(uint64_t), sizeof(uint64_t)));
    emit_mark(decoder, VALUE_END);
}
static POINTER(metadata, follow_metadata, .size = sizeof(uint64_t));

// For these the result counts the elements, and no register bounds it.
static void follow_signals(struct decoder *decoder, uint64_t address, uint64_t) {
    decode_array(decoder, &type_siginfo, address, (uint32_t)decoder->call->result);
}
static POINTER(pending_signals, follow_signals);

static void follow_filter(struct decoder *decoder, uint64_t address, uint64_t) {
    decode_filter(decoder, address, (uint64_t)decoder->call->result, true);
}
static POINTER(installed_filter, follow_filter);

#define SIZED_ARGS(data) ARGS(ARG(pid, pid), ARG(addr, ulong), data)

// clang-format off
static const struct commands requests = {
    .wide = true, .unknown = "PTRACE_???",
    .more = &arch_ptrace_requests, PTRACE_ARGS(ARG(data, address)), COMMANDS(
    COMMAND(PTRACE_TRACEME, 0),
    COMMAND(PTRACE_PEEKTEXT, 1, PTRACE_ARGS(OUT(data, address))),
    COMMAND(PTRACE_PEEKDATA, 2, PTRACE_ARGS(OUT(data, address))),
    COMMAND(PTRACE_PEEKUSER, 3, ARGS(ARG(pid, pid), ARG(addr, user_offset), OUT(data, address))),
    COMMAND(PTRACE_POKETEXT, 4, PTRACE_ARGS(ARG(data, address))),
    COMMAND(PTRACE_POKEDATA, 5, PTRACE_ARGS(ARG(data, address))),
    COMMAND(PTRACE_POKEUSER, 6, ARGS(ARG(pid, pid), ARG(addr, user_offset), ARG(data, address))),
    COMMAND(PTRACE_CONT, 7, PTRACE_ARGS(ARG(data, signal))),
    COMMAND(PTRACE_KILL, 8, ARGS(ARG(pid, pid))),
    COMMAND(PTRACE_SINGLESTEP, 9, PTRACE_ARGS(ARG(data, signal))),
    COMMAND(PTRACE_ATTACH, 16, ARGS(ARG(pid, pid))),
    COMMAND(PTRACE_DETACH, 17, PTRACE_ARGS(ARG(data, signal))),
    COMMAND(PTRACE_SYSCALL, 24, PTRACE_ARGS(ARG(data, signal))),
    COMMAND(PTRACE_SETOPTIONS, 0x4200, PTRACE_ARGS(ARG(data, ptrace_options))),
    COMMAND(PTRACE_GETEVENTMSG, 0x4201, PTRACE_ARGS(OUT(data, ulong))),
    COMMAND(PTRACE_GETSIGINFO, 0x4202, PTRACE_ARGS(OUT(data, siginfo))),
    COMMAND(PTRACE_SETSIGINFO, 0x4203, PTRACE_ARGS(IN(data, siginfo))),
    COMMAND(PTRACE_GETREGSET, 0x4204,
            ARGS(ARG(pid, pid), ARG(addr, register_set), UPDATED(data, register_vector))),
    COMMAND(PTRACE_SETREGSET, 0x4205,
            ARGS(ARG(pid, pid), ARG(addr, register_set), IN(data, register_vector))),
    COMMAND(PTRACE_SEIZE, 0x4206, PTRACE_ARGS(ARG(data, ptrace_options))),
    COMMAND(PTRACE_INTERRUPT, 0x4207, ARGS(ARG(pid, pid))),
    COMMAND(PTRACE_LISTEN, 0x4208, ARGS(ARG(pid, pid))),
    COMMAND(PTRACE_PEEKSIGINFO, 0x4209,
            ARGS(ARG(pid, pid), IN(addr, peek_request), OUT(data, pending_signals))),
    COMMAND(PTRACE_GETSIGMASK, 0x420a, SIZED_ARGS(OUT(data, sized_sigset, BY_ARG(2)))),
    COMMAND(PTRACE_SETSIGMASK, 0x420b, SIZED_ARGS(IN(data, sized_sigset, BY_ARG(2)))),
    COMMAND(PTRACE_SECCOMP_GET_FILTER, 0x420c, SIZED_ARGS(OUT(data, installed_filter))),
    COMMAND(PTRACE_SECCOMP_GET_METADATA, 0x420d, SIZED_ARGS(UPDATED(data, metadata, BY_ARG(2)))),
    COMMAND(PTRACE_GET_SYSCALL_INFO, 0x420e, SIZED_ARGS(OUT(data, stop_info, BY_RESULT(2)))),
    COMMAND(PTRACE_GET_RSEQ_CONFIGURATION, 0x420f, PTRACE_ARGS(ARG(data, address))),
    COMMAND(PTRACE_SET_SYSCALL_USER_DISPATCH_CONFIG, 0x4210, PTRACE_ARGS(ARG(data, address))),
    COMMAND(PTRACE_GET_SYSCALL_USER_DISPATCH_CONFIG, 0x4211, PTRACE_ARGS(ARG(data, address))),
    COMMAND(PTRACE_SET_SYSCALL_INFO, 0x4212, SIZED_ARGS(IN(data, stop_info, BY_ARG(2)))))};
// clang-format on

SYSCALL(ptrace, 0, FAILS(ESRCH, EPERM), ARGS(ARG(op, command)), SWITCH(requests));
