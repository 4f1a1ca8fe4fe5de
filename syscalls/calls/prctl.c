// Process control.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

enum { VECTOR_LENGTH_MASK = 0xffff };

static void decode_task_name(struct decoder *decoder, uint64_t address, size_t size) {
    struct bytes name = fetch_terminated(decoder, address, 1, size);
    if (name.size && name.data[name.size - 1] == '\0')
        emit_limited_string(decoder, name.data, name.size - 1, 0);
    else if (name.size == size)
        emit_limited_string(decoder, name.data, size, VALUE_IS_TRUNCATED);
    else
        emit_address(decoder, address);
}

// The kernel reads no terminator after the longest name, but writes one.
static void follow_task_name(struct decoder *decoder, uint64_t address, uint64_t) {
    decode_task_name(decoder, address, TASK_NAME_SIZE - (decoder->phase == PHASE_ENTRY));
}

static void plan_task_name(struct capture_step *step, const struct detail *) {
    plan_bytes(step, TASK_NAME_SIZE);
}
static POINTER(task_name, follow_task_name, .plan = plan_task_name);

static void decode_wide_signal(struct decoder *decoder, uint64_t signal) {
    decode_scalar(decoder, signal <= INT32_MAX ? &type_signal : &type_ulong, signal);
}
static SCALAR(wide_signal, LONG, decode_wide_signal);

static void decode_ptracer(struct decoder *decoder, uint64_t pid) {
    if ((int)pid == -1)
        emit_constant(decoder, RADIX_SIGNED, UINT64_MAX, "PR_SET_PTRACER_ANY");
    else
        decode_scalar(decoder, &type_pid, pid);
}
static SCALAR(ptracer, 4, decode_ptracer);

static ENUM(dumpable, LONG, "SUID_DUMP_???", NAMED(SUID_DUMP_DISABLE, 0), NAMED(SUID_DUMP_USER, 1),
            NAMED(SUID_DUMP_ROOT, 2));
static FLAGS(unaligned, 4, "PR_UNALIGN_???", NAMED(PR_UNALIGN_NOPRINT, 0x1),
             NAMED(PR_UNALIGN_SIGBUS, 0x2));
static ENUM(counter_access, 4, "PR_TSC_???", NAMED(PR_TSC_ENABLE, 1), NAMED(PR_TSC_SIGSEGV, 2));
static FLAGS(secure_bits, LONG, "SECBIT_???", NAMED(SECBIT_NOROOT, 0x1),
             NAMED(SECBIT_NOROOT_LOCKED, 0x2), NAMED(SECBIT_NO_SETUID_FIXUP, 0x4),
             NAMED(SECBIT_NO_SETUID_FIXUP_LOCKED, 0x8), NAMED(SECBIT_KEEP_CAPS, 0x10),
             NAMED(SECBIT_KEEP_CAPS_LOCKED, 0x20), NAMED(SECBIT_NO_CAP_AMBIENT_RAISE, 0x40),
             NAMED(SECBIT_NO_CAP_AMBIENT_RAISE_LOCKED, 0x80),
             NAMED(SECBIT_EXEC_RESTRICT_FILE, 0x100),
             NAMED(SECBIT_EXEC_RESTRICT_FILE_LOCKED, 0x200),
             NAMED(SECBIT_EXEC_DENY_INTERACTIVE, 0x400),
             NAMED(SECBIT_EXEC_DENY_INTERACTIVE_LOCKED, 0x800));
static ENUM(kill_policy, LONG, "PR_MCE_KILL_???", NAMED(PR_MCE_KILL_LATE, 0),
            NAMED(PR_MCE_KILL_EARLY, 1), NAMED(PR_MCE_KILL_DEFAULT, 2));
static ENUM(memory_field, 4, "PR_SET_MM_???", NAMED(PR_SET_MM_START_CODE, 1),
            NAMED(PR_SET_MM_END_CODE, 2), NAMED(PR_SET_MM_START_DATA, 3),
            NAMED(PR_SET_MM_END_DATA, 4), NAMED(PR_SET_MM_START_STACK, 5),
            NAMED(PR_SET_MM_START_BRK, 6), NAMED(PR_SET_MM_BRK, 7), NAMED(PR_SET_MM_ARG_START, 8),
            NAMED(PR_SET_MM_ARG_END, 9), NAMED(PR_SET_MM_ENV_START, 10),
            NAMED(PR_SET_MM_ENV_END, 11), NAMED(PR_SET_MM_AUXV, 12), NAMED(PR_SET_MM_EXE_FILE, 13),
            NAMED(PR_SET_MM_MAP, 14), NAMED(PR_SET_MM_MAP_SIZE, 15));
static FLAGS(float_mode, 4, "PR_FP_MODE_???", NAMED(PR_FP_MODE_FR, 0x1),
             NAMED(PR_FP_MODE_FRE, 0x2));
static ENUM(speculation, LONG, "PR_SPEC_???", NAMED(PR_SPEC_STORE_BYPASS, 0),
            NAMED(PR_SPEC_INDIRECT_BRANCH, 1), NAMED(PR_SPEC_L1D_FLUSH, 2));
#define SPECULATION_CONTROLS                                                                       \
    NAMED(PR_SPEC_ENABLE, 2), NAMED(PR_SPEC_DISABLE, 4), NAMED(PR_SPEC_FORCE_DISABLE, 8),          \
        NAMED(PR_SPEC_DISABLE_NOEXEC, 16)
static ENUM(speculation_control, LONG, "PR_SPEC_???", SPECULATION_CONTROLS);
static FLAGS(speculation_state, LONG, nullptr, NAMED(PR_SPEC_NOT_AFFECTED, 0),
             NAMED(PR_SPEC_PRCTL, 1), SPECULATION_CONTROLS);
static FLAGS(pointer_keys, LONG, "PR_PAC_???", NAMED(PR_PAC_APIAKEY, 0x1),
             NAMED(PR_PAC_APIBKEY, 0x2), NAMED(PR_PAC_APDAKEY, 0x4), NAMED(PR_PAC_APDBKEY, 0x8),
             NAMED(PR_PAC_APGAKEY, 0x10));
static FLAGS(enabled_keys, LONG, "PR_PAC_???", NAMED(PR_PAC_APIAKEY, 0x1),
             NAMED(PR_PAC_APIBKEY, 0x2), NAMED(PR_PAC_APDAKEY, 0x4), NAMED(PR_PAC_APDBKEY, 0x8));
static ENUM(dispatch_mode, LONG, "PR_SYS_DISPATCH_???", NAMED(PR_SYS_DISPATCH_OFF, 0),
            NAMED(PR_SYS_DISPATCH_EXCLUSIVE_ON, 1), NAMED(PR_SYS_DISPATCH_INCLUSIVE_ON, 2));
static FLAGS(write_execute, 4, "PR_MDWE_???", NAMED(PR_MDWE_REFUSE_EXEC_GAIN, 0x1),
             NAMED(PR_MDWE_NO_INHERIT, 0x2));
static ENUM(flush_context, LONG, "PR_RISCV_CTX_???", NAMED(PR_RISCV_CTX_SW_FENCEI_ON, 0),
            NAMED(PR_RISCV_CTX_SW_FENCEI_OFF, 1));
static ENUM(flush_scope, LONG, "PR_RISCV_SCOPE_???", NAMED(PR_RISCV_SCOPE_PER_PROCESS, 0),
            NAMED(PR_RISCV_SCOPE_PER_THREAD, 1));
static ENUM(aspect, LONG, "PR_PPC_DEXCR_???", NAMED(PR_PPC_DEXCR_SBHE, 0),
            NAMED(PR_PPC_DEXCR_IBRTPD, 1), NAMED(PR_PPC_DEXCR_SRAPD, 2),
            NAMED(PR_PPC_DEXCR_NPHIE, 3));
static FLAGS(aspect_control, LONG, "PR_PPC_DEXCR_CTRL_???", NAMED(PR_PPC_DEXCR_CTRL_EDITABLE, 0x1),
             NAMED(PR_PPC_DEXCR_CTRL_SET, 0x2), NAMED(PR_PPC_DEXCR_CTRL_CLEAR, 0x4),
             NAMED(PR_PPC_DEXCR_CTRL_SET_ONEXEC, 0x8), NAMED(PR_PPC_DEXCR_CTRL_CLEAR_ONEXEC, 0x10));
static ENUM(area_attribute, LONG, "PR_SET_VMA_???", NAMED(PR_SET_VMA_ANON_NAME, 0));
static ENUM(pid_kinds, 4, "PIDTYPE_???", NAMED(PIDTYPE_PID, 0), NAMED(PIDTYPE_TGID, 1),
            NAMED(PIDTYPE_PGID, 2), NAMED(PIDTYPE_SID, 3));
EXPLAINED(pid_kind, pid_kinds, 4);

NAMING_NOTE(secure_bits)
NAMING_NOTE(float_mode)
NAMING_NOTE(speculation_state)
NAMING_NOTE(enabled_keys)
NAMING_NOTE(write_execute)
NAMING_NOTE(aspect_control)
CONSTANT_NOTE(dumpable)
CONSTANT_NOTE(kill_policy)

// Controls of other processors, each a few fields in one word.
#define SPELLED_WORD(name)                                                                         \
    static void decode_##name(struct decoder *decoder, uint64_t value) {                           \
        emit_symbolic(decoder, RADIX_HEX, value);                                                  \
        spell_##name(decoder, value);                                                              \
        emit_mark(decoder, VALUE_END);                                                             \
    }                                                                                              \
    static SCALAR(name, LONG, decode_##name);                                                      \
    static void note_##name(struct decoder *decoder) {                                             \
        open_names(decoder, VALUE_PHRASE);                                                         \
        spell_##name(decoder, (uint64_t)decoder->call->result);                                    \
        emit_mark(decoder, VALUE_END);                                                             \
    }

static void spell_rest(struct decoder *decoder, uint64_t bits, const char *suffix) {
    if (!bits)
        return;
    emit_syntax(decoder, "|");
    label(decoder, *suffix ? "tags" : "other_bits");
    decode_shifted(decoder, &type_xlong, bits, suffix);
}

static void spell_tagging(struct decoder *decoder, uint64_t mode) {
    static const char *const faults[] = {"|PR_MTE_TCF_NONE", "|PR_MTE_TCF_SYNC",
                                         "|PR_MTE_TCF_ASYNC", "|PR_MTE_TCF_MASK"};
    emit_syntax(decoder, mode & 1 ? "PR_TAGGED_ADDR_ENABLE" : "!PR_TAGGED_ADDR_ENABLE");
    emit_syntax(decoder, faults[mode >> 1 & 3]);
    spell_rest(decoder, mode >> 3 & 0xffff, "<<PR_MTE_TAG_SHIFT");
    spell_rest(decoder, mode >> 19 << 19, "");
}
SPELLED_WORD(tagging)

static ENUM(vector_state, 1, nullptr, NAMED(PR_RISCV_V_VSTATE_CTRL_DEFAULT, 0),
            NAMED(PR_RISCV_V_VSTATE_CTRL_OFF, 1), NAMED(PR_RISCV_V_VSTATE_CTRL_ON, 2));

static void spell_vector_control(struct decoder *decoder, uint64_t control) {
    decode_member(decoder, "current", &type_vector_state, control & 3);
    emit_syntax(decoder, "|");
    decode_member(decoder, "next", &type_vector_state, control >> 2 & 3);
    emit_syntax(decoder, control & 0x10 ? "<<2|PR_RISCV_V_VSTATE_CTRL_INHERIT"
                                        : "<<2|!PR_RISCV_V_VSTATE_CTRL_INHERIT");
    spell_rest(decoder, control >> 5 << 5, "");
}
SPELLED_WORD(vector_control)

static FLAGS(sve_flags, LONG, nullptr, NAMED(PR_SVE_SET_VL_ONEXEC, 0x40000),
             NAMED(PR_SVE_VL_INHERIT, 0x20000));
static FLAGS(sme_flags, LONG, nullptr, NAMED(PR_SME_SET_VL_ONEXEC, 0x40000),
             NAMED(PR_SME_VL_INHERIT, 0x20000));
enum { FIRST_SME_COMMAND = 63 };

static void spell_vector_length(struct decoder *decoder, uint64_t value) {
    bool sme = (uint32_t)argument(decoder, 0) >= FIRST_SME_COMMAND;
    decode_member(decoder, "flags", sme ? &type_sme_flags : &type_sve_flags,
                  value & ~(uint64_t)VECTOR_LENGTH_MASK);
    emit_syntax(decoder, "|");
    decode_member(decoder, "length", &type_xlong, value & VECTOR_LENGTH_MASK);
}
SPELLED_WORD(vector_length)

static void decode_vector_request(struct decoder *decoder, uint64_t value) {
    decode_scalar(decoder, value > VECTOR_LENGTH_MASK ? &type_vector_length : &type_xlong, value);
}
static SCALAR(vector_request, LONG, decode_vector_request);

static void note_vector_flags(struct decoder *decoder) {
    if ((uint64_t)decoder->call->result > VECTOR_LENGTH_MASK)
        note_vector_length(decoder);
}

static bool names_area(const struct decoder *decoder) {
    return argument(decoder, 1) == 0;
}

static bool sets_other_attribute(const struct decoder *decoder) {
    return !names_area(decoder);
}

static void decode_speculation_value(struct decoder *decoder, uint64_t value) {
    bool known = constant_find(type_speculation.constants, argument(decoder, 1));
    decode_scalar(decoder, known ? &type_speculation_control : &type_xlong, value);
}
static SCALAR(speculation_value, LONG, decode_speculation_value);

static const struct commands seccomp_modes = {
    .selector = 1,
    .wide = true,
    .unknown = "SECCOMP_MODE_???",
    RAW_ARGS(3),
    COMMANDS(COMMAND(SECCOMP_MODE_DISABLED, 0, RAW_ARGS(3)), COMMAND(SECCOMP_MODE_STRICT, 1),
             COMMAND(SECCOMP_MODE_FILTER, 2, ARGS(IN(filter, seccomp_program))))};
static const struct commands kill_operations = {
    .selector = 1,
    .wide = true,
    .unknown = "PR_MCE_KILL_???",
    RAW_ARGS(3),
    COMMANDS(COMMAND(PR_MCE_KILL_CLEAR, 0, RAW_ARGS(3)),
             COMMAND(PR_MCE_KILL_SET, 1, ARGS(ARG(policy, kill_policy)), RAW_ARGS(2)))};
#define ONE_CAPABILITY ARGS(ARG(caps, capability)), RAW_ARGS(2)
static const struct commands ambient_operations = {
    .selector = 1,
    .wide = true,
    .unknown = "PR_CAP_AMBIENT_???",
    RAW_ARGS(3),
    COMMANDS(COMMAND(PR_CAP_AMBIENT_IS_SET, 1, ONE_CAPABILITY),
             COMMAND(PR_CAP_AMBIENT_RAISE, 2, ONE_CAPABILITY),
             COMMAND(PR_CAP_AMBIENT_LOWER, 3, ONE_CAPABILITY),
             COMMAND(PR_CAP_AMBIENT_CLEAR_ALL, 4, RAW_ARGS(3)))};
#define CORE_TASK ARG(pid, pid), ARG(pid_type, pid_kind)
#define CORE_CHANGE ARGS(CORE_TASK, ARG(arg5, xlong))
static const struct commands core_operations = {
    .selector = 1,
    .unknown = "PR_SCHED_CORE_???",
    CORE_CHANGE,
    COMMANDS(COMMAND(PR_SCHED_CORE_GET, 0, ARGS(CORE_TASK, OUT(cookie, xint64))),
             COMMAND(PR_SCHED_CORE_CREATE, 1, CORE_CHANGE),
             COMMAND(PR_SCHED_CORE_SHARE_TO, 2, CORE_CHANGE),
             COMMAND(PR_SCHED_CORE_SHARE_FROM, 3, CORE_CHANGE))};

#define BITS(type) RETURNS(xlong), NOTE(note_##type)

// clang-format off
static const struct commands prctl_commands = {.unknown = "PR_???", RAW_ARGS(4), COMMANDS(
    COMMAND(PR_SET_PDEATHSIG, 1, ARGS(ARG(sig, wide_signal))),
    COMMAND(PR_GET_PDEATHSIG, 2, ARGS(OUT(sig, signal))),
    COMMAND(PR_GET_DUMPABLE, 3, NOTE(note_dumpable)),
    COMMAND(PR_SET_DUMPABLE, 4, ARGS(ARG(dumpable, dumpable))),
    COMMAND(PR_GET_UNALIGN, 5, ARGS(OUT(flags, unaligned))),
    COMMAND(PR_SET_UNALIGN, 6, ARGS(ARG(flags, unaligned))),
    COMMAND(PR_GET_KEEPCAPS, 7),
    COMMAND(PR_SET_KEEPCAPS, 8, ARGS(ARG(state, ulong))),
    COMMAND(PR_GET_FPEMU, 9, ARGS(OUT(fpemu, uint))),
    COMMAND(PR_SET_FPEMU, 10, ARGS(ARG(fpemu, ulong))),
    COMMAND(PR_GET_FPEXC, 11, ARGS(OUT(mode, uint))),
    COMMAND(PR_SET_FPEXC, 12, ARGS(ARG(mode, ulong))),
    COMMAND(PR_GET_TIMING, 13),
    COMMAND(PR_SET_TIMING, 14, ARGS(ARG(mode, ulong))),
    COMMAND(PR_SET_NAME, 15, ARGS(IN(name, task_name))),
    COMMAND(PR_GET_NAME, 16, ARGS(OUT(name, task_name))),
    COMMAND(PR_GET_ENDIAN, 19, ARGS(OUT(endianness, uint))),
    COMMAND(PR_SET_ENDIAN, 20, ARGS(ARG(endianness, ulong))),
    COMMAND(PR_GET_SECCOMP, 21),
    COMMAND(PR_SET_SECCOMP, 22, ARGS(ARG(mode, command)), SWITCH(seccomp_modes)),
    COMMAND(PR_CAPBSET_READ, 23, ARGS(ARG(cap, capability))),
    COMMAND(PR_CAPBSET_DROP, 24, ARGS(ARG(cap, capability))),
    COMMAND(PR_GET_TSC, 25, ARGS(OUT(flag, counter_access))),
    COMMAND(PR_SET_TSC, 26, ARGS(ARG(flag, counter_access))),
    COMMAND(PR_GET_SECUREBITS, 27, BITS(secure_bits)),
    COMMAND(PR_SET_SECUREBITS, 28, ARGS(ARG(flags, secure_bits))),
    COMMAND(PR_SET_TIMERSLACK, 29, ARGS(ARG(slack, unextended_long))),
    COMMAND(PR_GET_TIMERSLACK, 30),
    COMMAND(PR_TASK_PERF_EVENTS_DISABLE, 31),
    COMMAND(PR_TASK_PERF_EVENTS_ENABLE, 32),
    COMMAND(PR_MCE_KILL, 33, ARGS(ARG(operation, command)), SWITCH(kill_operations)),
    COMMAND(PR_MCE_KILL_GET, 34, NOTE(note_kill_policy), RAW_ARGS(4)),
    COMMAND(PR_SET_MM, 35, ARGS(ARG(operation, memory_field)), RAW_ARGS(3)),
    COMMAND(PR_SET_CHILD_SUBREAPER, 36, ARGS(ARG(set, ulong))),
    COMMAND(PR_GET_CHILD_SUBREAPER, 37, ARGS(OUT(isset, uint))),
    COMMAND(PR_SET_NO_NEW_PRIVS, 38, ARGS(ARG(set, ulong)), RAW_ARGS(3)),
    COMMAND(PR_GET_NO_NEW_PRIVS, 39, RAW_ARGS(4)),
    COMMAND(PR_GET_TID_ADDRESS, 40, ARGS(OUT(addr, address))),
    COMMAND(PR_SET_THP_DISABLE, 41, ARGS(ARG(flag, ulong)), RAW_ARGS(3)),
    COMMAND(PR_GET_THP_DISABLE, 42, RAW_ARGS(4)),
    COMMAND(PR_MPX_ENABLE_MANAGEMENT, 43, RAW_ARGS(4)),
    COMMAND(PR_MPX_DISABLE_MANAGEMENT, 44, RAW_ARGS(4)),
    COMMAND(PR_SET_FP_MODE, 45, ARGS(ARG(mode, float_mode))),
    COMMAND(PR_GET_FP_MODE, 46, BITS(float_mode)),
    COMMAND(PR_CAP_AMBIENT, 47, ARGS(ARG(operation, command)), SWITCH(ambient_operations)),
    COMMAND(PR_SVE_SET_VL, 50, BITS(vector_flags), ARGS(ARG(value, vector_request))),
    COMMAND(PR_SVE_GET_VL, 51, BITS(vector_flags)),
    COMMAND(PR_GET_SPECULATION_CTRL, 52, BITS(speculation_state),
            ARGS(ARG(misfeature, speculation))),
    COMMAND(PR_SET_SPECULATION_CTRL, 53,
            ARGS(ARG(misfeature, speculation), ARG(value, speculation_value))),
    COMMAND(PR_PAC_RESET_KEYS, 54, ARGS(ARG(keys, pointer_keys)), RAW_ARGS(3)),
    COMMAND(PR_SET_TAGGED_ADDR_CTRL, 55, ARGS(ARG(mode, tagging)), RAW_ARGS(3)),
    COMMAND(PR_GET_TAGGED_ADDR_CTRL, 56, BITS(tagging), RAW_ARGS(4)),
    COMMAND(PR_SET_IO_FLUSHER, 57, ARGS(ARG(state, ulong)), RAW_ARGS(3)),
    COMMAND(PR_GET_IO_FLUSHER, 58, RAW_ARGS(4)),
    COMMAND(PR_SET_SYSCALL_USER_DISPATCH, 59,
            ARGS(ARG(operation, dispatch_mode), ARG(off, xlong), ARG(size, xlong),
                 ARG(switch, address))),
    COMMAND(PR_PAC_SET_ENABLED_KEYS, 60,
            ARGS(ARG(bitmask_affected, enabled_keys), ARG(bitmask_set, enabled_keys)), RAW_ARGS(2)),
    COMMAND(PR_PAC_GET_ENABLED_KEYS, 61, BITS(enabled_keys), RAW_ARGS(4)),
    COMMAND(PR_SCHED_CORE, 62, ARGS(ARG(operation, command)), SWITCH(core_operations)),
    COMMAND(PR_SME_SET_VL, 63, BITS(vector_flags), ARGS(ARG(arg, vector_request))),
    COMMAND(PR_SME_GET_VL, 64, BITS(vector_flags)),
    COMMAND(PR_SET_MDWE, 65, ARGS(ARG(mask, write_execute)), RAW_ARGS(3)),
    COMMAND(PR_GET_MDWE, 66, BITS(write_execute), RAW_ARGS(4)),
    COMMAND(PR_SET_MEMORY_MERGE, 67, RAW_ARGS(4)),
    COMMAND(PR_GET_MEMORY_MERGE, 68, RAW_ARGS(4)),
    COMMAND(PR_RISCV_V_SET_CONTROL, 69, ARGS(ARG(arg, vector_control))),
    COMMAND(PR_RISCV_V_GET_CONTROL, 70, BITS(vector_control)),
    COMMAND(PR_RISCV_SET_ICACHE_FLUSH_CTX, 71,
            ARGS(ARG(ctx, flush_context), ARG(scope, flush_scope))),
    COMMAND(PR_PPC_GET_DEXCR, 72, BITS(aspect_control), ARGS(ARG(which, aspect)), RAW_ARGS(3)),
    COMMAND(PR_PPC_SET_DEXCR, 73, ARGS(ARG(which, aspect), ARG(ctrl, aspect_control)), RAW_ARGS(2)),
    COMMAND(PR_GET_SHADOW_STACK_STATUS, 74, RAW_ARGS(4)),
    COMMAND(PR_SET_SHADOW_STACK_STATUS, 75, RAW_ARGS(4)),
    COMMAND(PR_LOCK_SHADOW_STACK_STATUS, 76, RAW_ARGS(4)),
    COMMAND(PR_TIMER_CREATE_RESTORE_IDS, 77, RAW_ARGS(4)),
    COMMAND(PR_FUTEX_HASH, 78, RAW_ARGS(4)),
    COMMAND(PR_RSEQ_SLICE_EXTENSION, 79, RAW_ARGS(4)),
    COMMAND(PR_GET_CFI, 80, RAW_ARGS(4)),
    COMMAND(PR_SET_CFI, 81, RAW_ARGS(4)),
    COMMAND(PR_GET_AUXV, 0x41555856, RAW_ARGS(4)),
    COMMAND(PR_SET_PTRACER, 0x59616d61, ARGS(ARG(pid, ptracer))),
    // Allocators name areas often, and a nested SWITCH would stop for the tracer.
    COMMAND(PR_SET_VMA, 0x53564d41,
            ARGS(ARG(attr, area_attribute), ARG(addr, address, .when = names_area),
                 ARG(size, ulong, .when = names_area), IN(name, string, .when = names_area),
                 ARG(arg3, xlong, REGISTER(2), .when = sets_other_attribute),
                 ARG(arg4, xlong, .when = sets_other_attribute),
                 ARG(arg5, xlong, .when = sets_other_attribute))))};
// clang-format on

SYSCALL(prctl, CLASS_CREDS, ARGS(ARG(op, command)), SWITCH(prctl_commands));
