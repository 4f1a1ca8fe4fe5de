// Calls that only x86 has, or whose arguments are its own.
#include "syscalls/calls/spelling.h"

static ENUM(features, LONG, "XFEATURE_???", NAMED(XFEATURE_FP, 0), NAMED(XFEATURE_SSE, 1),
            NAMED(XFEATURE_YMM, 2), NAMED(XFEATURE_BNDREGS, 3), NAMED(XFEATURE_BNDCSR, 4),
            NAMED(XFEATURE_OPMASK, 5), NAMED(XFEATURE_ZMM_Hi256, 6), NAMED(XFEATURE_Hi16_ZMM, 7),
            NAMED(XFEATURE_PT_UNIMPLEMENTED_SO_FAR, 8), NAMED(XFEATURE_PKRU, 9),
            NAMED(XFEATURE_PASID, 10), NAMED(XFEATURE_LBR, 15), NAMED(XFEATURE_XTILE_CFG, 17),
            NAMED(XFEATURE_XTILE_DATA, 18));
static FLAGS(feature_masks, 8, "XFEATURE_MASK_???", NAMED(XFEATURE_MASK_FPSSE, 0x3),
             NAMED(XFEATURE_MASK_FP, 0x1), NAMED(XFEATURE_MASK_SSE, 0x2),
             NAMED(XFEATURE_MASK_YMM, 0x4), NAMED(XFEATURE_MASK_BNDREGS, 0x8),
             NAMED(XFEATURE_MASK_BNDCSR, 0x10), NAMED(XFEATURE_MASK_AVX512, 0xe0),
             NAMED(XFEATURE_MASK_OPMASK, 0x20), NAMED(XFEATURE_MASK_ZMM_Hi256, 0x40),
             NAMED(XFEATURE_MASK_Hi16_ZMM, 0x80), NAMED(XFEATURE_MASK_PT, 0x100),
             NAMED(XFEATURE_MASK_PKRU, 0x200), NAMED(XFEATURE_MASK_PASID, 0x400),
             NAMED(XFEATURE_MASK_LBR, 0x8000), NAMED(XFEATURE_MASK_XTILE, 0x60000),
             NAMED(XFEATURE_MASK_XTILE_CFG, 0x20000), NAMED(XFEATURE_MASK_XTILE_DATA, 0x40000));
EXPLAINED(feature, features, LONG);
EXPLAINED(feature_mask, feature_masks, 8);

#define NUMERIC ARGS(ARG(addr, xlong))
static const struct commands arch_commands = {
    .unknown = "ARCH_???",
    NUMERIC,
    COMMANDS(
        COMMAND(ARCH_SET_GS, 0x1001, NUMERIC), COMMAND(ARCH_SET_FS, 0x1002, NUMERIC),
        COMMAND(ARCH_GET_FS, 0x1003, ARGS(OUT(addr, address))),
        COMMAND(ARCH_GET_GS, 0x1004, ARGS(OUT(addr, address))), COMMAND(ARCH_GET_CPUID, 0x1011),
        COMMAND(ARCH_SET_CPUID, 0x1012, NUMERIC),
        COMMAND(ARCH_GET_XCOMP_SUPP, 0x1021, ARGS(OUT(addr, feature_mask))),
        COMMAND(ARCH_GET_XCOMP_PERM, 0x1022, ARGS(OUT(addr, feature_mask))),
        COMMAND(ARCH_REQ_XCOMP_PERM, 0x1023, ARGS(ARG(addr, feature))),
        COMMAND(ARCH_GET_XCOMP_GUEST_PERM, 0x1024, ARGS(OUT(addr, feature_mask))),
        COMMAND(ARCH_REQ_XCOMP_GUEST_PERM, 0x1025, ARGS(ARG(addr, feature))),
        COMMAND(ARCH_MAP_VDSO_X32, 0x2001, NUMERIC), COMMAND(ARCH_MAP_VDSO_32, 0x2002, NUMERIC),
        COMMAND(ARCH_MAP_VDSO_64, 0x2003, NUMERIC), COMMAND(ARCH_GET_UNTAG_MASK, 0x4001, NUMERIC),
        COMMAND(ARCH_ENABLE_TAGGED_ADDR, 0x4002, NUMERIC),
        COMMAND(ARCH_GET_MAX_TAG_BITS, 0x4003, NUMERIC),
        COMMAND(ARCH_FORCE_TAGGED_SVA, 0x4004, NUMERIC),
        COMMAND(ARCH_SHSTK_ENABLE, 0x5001, NUMERIC), COMMAND(ARCH_SHSTK_DISABLE, 0x5002, NUMERIC),
        COMMAND(ARCH_SHSTK_LOCK, 0x5003, NUMERIC), COMMAND(ARCH_SHSTK_UNLOCK, 0x5004, NUMERIC),
        COMMAND(ARCH_SHSTK_STATUS, 0x5005, NUMERIC))};

SYSCALL(arch_prctl, 0, ARGS(ARG(op, command)), SWITCH(arch_commands));

// Where uc_sigmask lies above the stack pointer, once the handler has returned.
enum { FRAME_MASK_OFFSET = 296, FRAME_MASK_OFFSET_32 = 248 };

static void follow_signal_frame(struct decoder *decoder, uint64_t, uint64_t) {
    uint64_t mask = fetch_anchor(decoder, decoder->call->abi == ABI_32 ? FRAME_MASK_OFFSET_32
                                                                       : FRAME_MASK_OFFSET);
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "mask");
    decode_pointee(decoder, &type_sigset, mask, 1);
    emit_mark(decoder, VALUE_END);
}
static POINTER(signal_frame, follow_signal_frame);

SYSCALL(rt_sigreturn, CLASS_SIGNAL, ARGS(IN(sigmask, signal_frame)));

// The frame of i386's sigreturn keeps the two halves of the mask apart.
enum { OLD_MASK_OFFSET = 80, MASK_HALVES_DISTANCE = 632 };

static void follow_old_signal_frame(struct decoder *decoder, uint64_t, uint64_t) {
    uint64_t low = fetch_anchor(decoder, OLD_MASK_OFFSET);
    const char *halves = fetch(decoder, low, MASK_HALVES_DISTANCE + sizeof(uint32_t));
    if (!halves) {
        emit_address(decoder, low);
        return;
    }
    uint64_t mask = load(halves, sizeof(uint32_t)) |
                    load(halves + MASK_HALVES_DISTANCE, sizeof(uint32_t)) << 32;
    emit(decoder, &(struct value){.kind = VALUE_STRUCT, .options = VALUE_SELF_NAMING});
    label(decoder, "mask");
    decode_object(decoder, &type_sigset, (const char *)&mask);
    emit_mark(decoder, VALUE_END);
}
static POINTER(old_signal_frame, follow_old_signal_frame);

SYSCALL(sigreturn, CLASS_SIGNAL, ARGS(IN(sigmask, old_signal_frame)));

enum { SEGMENT_SIZE = 16 };

// -1 asks for a free entry.
static void decode_entry(struct decoder *decoder, uint64_t entry) {
    decode_scalar(decoder, entry == UINT32_MAX ? &type_int : &type_uint, entry);
}
static SCALAR(entry, 4, decode_entry);
static TYPE(segment_bound, .size = 4, .radix = RADIX_HEX, .digits = 6);

static void decode_segment(struct decoder *decoder, struct bytes segment) {
    static const struct field members[] = {MEMBER(entry_number, entry, 0),
                                           MEMBER(base_addr, segment_bound, 4),
                                           MEMBER(limit, segment_bound, 8),
                                           {}};
    static const struct {
        const char *name;
        unsigned width;
    } fields[] = {{"seg_32bit", 1},
                  {"contents", 2},
                  {"read_exec_only", 1},
                  {"limit_in_pages", 1},
                  {"seg_not_present", 1},
                  {"useable", 1},
                  {"lm", 1}};
    if (segment.size != SEGMENT_SIZE) {
        emit_address(decoder, segment.address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, members, segment.data);
    uint64_t bits = load(segment.data + 12, sizeof(uint32_t));
    for (size_t i = 0; i < COUNT_OF(fields) - (decoder->call->abi == ABI_32); i++) {
        decode_member(decoder, fields[i].name, &type_uint, bits % (1U << fields[i].width));
        bits >>= fields[i].width;
    }
    emit_mark(decoder, VALUE_END);
}
RECORD(segment, SEGMENT_SIZE, decode_segment);
static BLOB(sized_segment, SEGMENT_SIZE + 1, decode_segment);

// The caller fills in the entry's number, and the kernel the rest.
static void follow_requested_segment(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *entry = fetch_earlier(decoder, address, sizeof(int));
    const char *segment = entry ? fetch_returned(decoder, address, SEGMENT_SIZE) : nullptr;
    if (segment) {
        decode_object(decoder, &type_segment, segment);
    } else if (entry) {
        emit_mark(decoder, VALUE_STRUCT);
        decode_member(decoder, "entry_number", &type_entry, load(entry, sizeof(int)));
        emit_mark(decoder, VALUE_MORE);
        emit_mark(decoder, VALUE_END);
    } else {
        emit_address(decoder, address);
    }
}
static POINTER(requested_segment, follow_requested_segment, .size = sizeof(int));

static void note_entry(struct decoder *decoder) {
    const char *entry = fetch(decoder, argument(decoder, 0), SEGMENT_SIZE);
    if (!entry)
        return;
    emit_mark(decoder, VALUE_PHRASE);
    emit_syntax(decoder, "entry_number=");
    decode_member(decoder, "entry_number", &type_uint, load(entry, sizeof(int)));
    emit_mark(decoder, VALUE_END);
}

SYSCALL(modify_ldt, 0,
        ARGS(ARG(func, int), IN(ptr, sized_segment, BY_ARG(2)), ARG(bytecount, ulong)));
SYSCALL(set_thread_area, 0, NOTE(note_entry), ARGS(WATCHED(u_info, segment)));
SYSCALL(get_thread_area, 0, ARGS(UPDATED(u_info, requested_segment)));

static FLAGS(shadow_stack_flags, 4, "SHADOW_STACK_???", NAMED(SHADOW_STACK_SET_TOKEN, 0x1));

SYSCALL(map_shadow_stack, CLASS_MEMORY, RETURNS(xlong), FAILS(ENOMEM),
        ARGS(ARG(addr, address), ARG(len, ulong), ARG(flags, shadow_stack_flags)));
SYSCALL(iopl, 0, FAILS(EPERM), ARGS(ARG(level, int)));
SYSCALL(ioperm, 0, FAILS(EPERM), ARGS(ARG(from, xlong), ARG(num, xlong), ARG(turn_on, int)));
SYSCALL(uretprobe, 0);
SYSCALL(uprobe, 0);
SYSCALL(vm86, 0, RAW_ARGS(5));
SYSCALL(vm86old, 0, RAW_ARGS(1));
