// x86's registers, as ptrace reads and writes them.
#include "syscalls/calls/layouts.h"

// What is not a whole number of registers has no meaning.
static void decode_register_file(struct decoder *decoder, struct bytes file,
                                 const struct field *members, size_t size) {
    if (!file.size || file.size % word_size(decoder)) {
        emit_address(decoder, file.address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_leading_members(decoder, members, file);
    if (file.size > size)
        emit_mark(decoder, VALUE_MORE);
    emit_mark(decoder, VALUE_END);
}

#define R64(name, index) MEMBER(name, xint64, 8 * (index))
#define R32(name, index) MEMBER(name, xint, 4 * (index))
static const struct field registers64[] = {
    R64(r15, 0),  R64(r14, 1),      R64(r13, 2),      R64(r12, 3),
    R64(rbp, 4),  R64(rbx, 5),      R64(r11, 6),      R64(r10, 7),
    R64(r9, 8),   R64(r8, 9),       R64(rax, 10),     R64(rcx, 11),
    R64(rdx, 12), R64(rsi, 13),     R64(rdi, 14),     R64(orig_rax, 15),
    R64(rip, 16), R64(cs, 17),      R64(eflags, 18),  R64(rsp, 19),
    R64(ss, 20),  R64(fs_base, 21), R64(gs_base, 22), R64(ds, 23),
    R64(es, 24),  R64(fs, 25),      R64(gs, 26),      {}};
static const struct field registers32[] = {
    R32(ebx, 0),  R32(ecx, 1),  R32(edx, 2),     R32(esi, 3),  R32(edi, 4),  R32(ebp, 5),
    R32(eax, 6),  R32(xds, 7),  R32(xes, 8),     R32(xfs, 9),  R32(xgs, 10), R32(orig_eax, 11),
    R32(eip, 12), R32(xcs, 13), R32(eflags, 14), R32(esp, 15), R32(xss, 16), {}};
static const struct field float_registers64[] = {MEMBER(cwd, xshort, 0),
                                                 MEMBER(swd, xshort, 2),
                                                 MEMBER(ftw, xshort, 4),
                                                 MEMBER(fop, xshort, 6),
                                                 R64(rip, 1),
                                                 R64(rdp, 2),
                                                 R32(mxcsr, 6),
                                                 R32(mxcr_mask, 7),
                                                 MEMBER(st_space, xint, 32, .length = 32),
                                                 MEMBER(xmm_space, xint, 160, .length = 64),
                                                 MEMBER(padding, xint, 416, .length = 24),
                                                 {}};
static const struct field float_registers32[] = {
    R32(cwd, 0), R32(swd, 1), R32(twd, 2), R32(fip, 3),
    R32(fcs, 4), R32(foo, 5), R32(fos, 6), MEMBER(st_space, xint, 28, .length = 20),
    {}};

// Defines a whole file, and one of which the caller chooses the size.
#define REGISTER_FILE(name, size64, size32)                                                        \
    static void decode_##name(struct decoder *decoder, struct bytes file) {                        \
        bool narrow = decoder->call->abi == ABI_32;                                                \
        decode_register_file(decoder, file, narrow ? name##32 : name##64,                          \
                             narrow ? (size32) : (size64));                                        \
    }                                                                                              \
    static RECORD(all_##name, SIZES(size64, size32), decode_##name);                               \
    BLOB(name, (size64) + 8, decode_##name)

REGISTER_FILE(registers, 216, 68);
REGISTER_FILE(float_registers, 512, 108);

// clang-format off
static const struct constants user_offsets = {NAMES(
    NAMED(8*R15, 0), NAMED(8*R14, 8), NAMED(8*R13, 16), NAMED(8*R12, 24), NAMED(8*RBP, 32),
    NAMED(8*RBX, 40), NAMED(8*R11, 48), NAMED(8*R10, 56), NAMED(8*R9, 64), NAMED(8*R8, 72),
    NAMED(8*RAX, 80), NAMED(8*RCX, 88), NAMED(8*RDX, 96), NAMED(8*RSI, 104), NAMED(8*RDI, 112),
    NAMED(8*ORIG_RAX, 120), NAMED(8*RIP, 128), NAMED(8*CS, 136), NAMED(8*EFL, 144),
    NAMED(8*RSP, 152), NAMED(8*SS, 160), NAMED(offsetof(struct user, u_fpvalid), 216),
    NAMED(offsetof(struct user, i387), 224), NAMED(offsetof(struct user, u_tsize), 736),
    NAMED(offsetof(struct user, u_dsize), 744), NAMED(offsetof(struct user, u_ssize), 752),
    NAMED(offsetof(struct user, start_code), 760),
    NAMED(offsetof(struct user, start_stack), 768), NAMED(offsetof(struct user, signal), 776),
    NAMED(offsetof(struct user, reserved), 784), NAMED(offsetof(struct user, u_ar0), 792),
    NAMED(offsetof(struct user, u_fpstate), 800), NAMED(offsetof(struct user, magic), 808),
    NAMED(offsetof(struct user, u_comm), 816), NAMED(offsetof(struct user, u_debugreg), 848),
    NAMED(sizeof(struct user), 912))};
// clang-format on

static void decode_user_offset(struct decoder *decoder, uint64_t offset) {
    const struct constant *nearest = user_offsets.names;
    while (nearest[1].name && nearest[1].value <= offset)
        nearest++;
    if (!nearest[1].name && offset > nearest->value) {
        emit_address(decoder, offset);
        return;
    }
    struct value raw = {.kind = VALUE_ADDRESS, .radix = RADIX_HEX, .number = offset};
    emit(decoder, &(struct value){.kind = VALUE_SYMBOLIC, .raw = &raw});
    emit_constant(decoder, RADIX_HEX, nearest->value, nearest->name);
    if (offset > nearest->value) {
        emit_syntax(decoder, "+");
        emit_number(decoder, RADIX_UNSIGNED, offset - nearest->value);
    }
    emit_mark(decoder, VALUE_END);
}
SCALAR(user_offset, LONG, decode_user_offset);

#define UNREAD PTRACE_ARGS(ARG(data, address))
#define RESUMING PTRACE_ARGS(ARG(data, signal))

const struct commands arch_ptrace_requests = {COMMANDS(
    COMMAND(PTRACE_GETREGS, 12, ARGS(ARG(pid, pid), OUT(addr, all_registers, REGISTER(3)))),
    COMMAND(PTRACE_SETREGS, 13, ARGS(ARG(pid, pid), IN(addr, all_registers, REGISTER(3)))),
    COMMAND(PTRACE_GETFPREGS, 14, ARGS(ARG(pid, pid), OUT(addr, all_float_registers, REGISTER(3)))),
    COMMAND(PTRACE_SETFPREGS, 15, ARGS(ARG(pid, pid), IN(addr, all_float_registers, REGISTER(3)))),
    COMMAND(PTRACE_GETFPXREGS, 18, UNREAD), COMMAND(PTRACE_SETFPXREGS, 19, UNREAD),
    COMMAND(PTRACE_OLDSETOPTIONS, 21, PTRACE_ARGS(ARG(data, ptrace_options))),
    COMMAND(PTRACE_GET_THREAD_AREA, 25, UNREAD), COMMAND(PTRACE_SET_THREAD_AREA, 26, UNREAD),
    COMMAND(PTRACE_ARCH_PRCTL, 30, UNREAD), COMMAND(PTRACE_SYSEMU, 31, RESUMING),
    COMMAND(PTRACE_SYSEMU_SINGLESTEP, 32, RESUMING), COMMAND(PTRACE_SINGLEBLOCK, 33, RESUMING))};
