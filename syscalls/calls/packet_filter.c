// Classic BPF programs, which filter packets and system calls.
#include "syscalls/calls/spelling.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

#define FIELD(name, ...) static ENUM(name, 2, "BPF_???", __VA_ARGS__)
FIELD(class, NAMED(BPF_LD, 0), NAMED(BPF_LDX, 1), NAMED(BPF_ST, 2), NAMED(BPF_STX, 3),
      NAMED(BPF_ALU, 4), NAMED(BPF_JMP, 5), NAMED(BPF_RET, 6), NAMED(BPF_MISC, 7));
FIELD(width, NAMED(BPF_W, 0), NAMED(BPF_H, 0x8), NAMED(BPF_B, 0x10), NAMED(BPF_DW, 0x18));
FIELD(mode, NAMED(BPF_IMM, 0), NAMED(BPF_ABS, 32), NAMED(BPF_IND, 64), NAMED(BPF_MEM, 96),
      NAMED(BPF_LEN, 128), NAMED(BPF_MSH, 160), NAMED(BPF_XADD, 192));
FIELD(source, NAMED(BPF_K, 0), NAMED(BPF_X, 0x8));
FIELD(arithmetic, NAMED(BPF_ADD, 0), NAMED(BPF_SUB, 16), NAMED(BPF_MUL, 32), NAMED(BPF_DIV, 48),
      NAMED(BPF_OR, 64), NAMED(BPF_AND, 80), NAMED(BPF_LSH, 96), NAMED(BPF_RSH, 112),
      NAMED(BPF_NEG, 128), NAMED(BPF_MOD, 144), NAMED(BPF_XOR, 160), NAMED(BPF_MOV, 176),
      NAMED(BPF_ARSH, 192), NAMED(BPF_END, 208));
FIELD(jump, NAMED(BPF_JA, 0), NAMED(BPF_JEQ, 16), NAMED(BPF_JGT, 32), NAMED(BPF_JGE, 48),
      NAMED(BPF_JSET, 64), NAMED(BPF_JNE, 80), NAMED(BPF_JSGT, 96), NAMED(BPF_JSGE, 112),
      NAMED(BPF_CALL, 128), NAMED(BPF_EXIT, 144), NAMED(BPF_JLT, 160), NAMED(BPF_JLE, 176),
      NAMED(BPF_JSLT, 192), NAMED(BPF_JSLE, 208), NAMED(BPF_JCOND, 224));
FIELD(returned, NAMED(BPF_K, 0), NAMED(BPF_X, 0x8), NAMED(BPF_A, 0x10));
FIELD(transfer, NAMED(BPF_TAX, 0), NAMED(BPF_TXA, 0x80));
static ENUM(ancillary, 4, "SKF_AD_???", NAMED(SKF_AD_PROTOCOL, 0), NAMED(SKF_AD_PKTTYPE, 4),
            NAMED(SKF_AD_IFINDEX, 8), NAMED(SKF_AD_NLATTR, 12), NAMED(SKF_AD_NLATTR_NEST, 16),
            NAMED(SKF_AD_MARK, 20), NAMED(SKF_AD_QUEUE, 24), NAMED(SKF_AD_HATYPE, 28),
            NAMED(SKF_AD_RXHASH, 32), NAMED(SKF_AD_CPU, 36), NAMED(SKF_AD_ALU_XOR_X, 40),
            NAMED(SKF_AD_VLAN_TAG, 44), NAMED(SKF_AD_VLAN_TAG_PRESENT, 48),
            NAMED(SKF_AD_PAY_OFFSET, 52), NAMED(SKF_AD_RANDOM, 56), NAMED(SKF_AD_VLAN_TPID, 60));

static void decode_code(struct decoder *decoder, uint16_t code) {
    static const struct {
        const struct type *type;
        uint16_t mask;
    } fields[8][2] = {
        [BPF_LD] = {{&type_width, 0x18}, {&type_mode, 0xe0}},
        [BPF_LDX] = {{&type_width, 0x18}, {&type_mode, 0xe0}},
        [BPF_ALU] = {{&type_source, 0x08}, {&type_arithmetic, 0xf0}},
        [BPF_JMP] = {{&type_source, 0x08}, {&type_jump, 0xf0}},
        [BPF_RET] = {{&type_returned, 0x18}},
        [BPF_MISC] = {{&type_transfer, 0xf8}},
    };
    unsigned class = BPF_CLASS(code);
    bool is_whole = class == BPF_ST || class == BPF_STX || class == BPF_RET;
    unsigned rest = code & (is_whole ? 0xfff8 : 0xf8);
    label(decoder, "code");
    open_union(decoder, code);
    decode_scalar(decoder, &type_class, class);
    for (size_t i = 0; i < 2 && fields[class][i].type; i++) {
        decode_scalar(decoder, fields[class][i].type, code & fields[class][i].mask);
        rest &= ~(unsigned)fields[class][i].mask;
    }
    if (rest)
        emit_commented(decoder, RADIX_HEX, rest, "BPF_???");
    if (class == BPF_MISC && code > UINT8_MAX)
        emit_commented(decoder, RADIX_HEX, code & 0xff00, "BPF_???");
    emit_mark(decoder, VALUE_END);
}

// Negative offsets stand for facts about the packet, or for its headers.
static void decode_special_offset(struct decoder *decoder, uint32_t offset) {
    bool ancillary = offset >= (uint32_t)SKF_AD_OFF;
    bool network = offset >= (uint32_t)SKF_NET_OFF;
    uint32_t base = (uint32_t)(ancillary ? SKF_AD_OFF : network ? SKF_NET_OFF : SKF_LL_OFF);
    emit_mark(decoder, VALUE_PHRASE);
    label(decoder, "base");
    emit_constant(decoder, RADIX_HEX, base,
                  ancillary ? "SKF_AD_OFF"
                  : network ? "SKF_NET_OFF"
                            : "SKF_LL_OFF");
    emit_syntax(decoder, "+");
    decode_member(decoder, "offset", ancillary ? &type_ancillary : &type_uint, offset - base);
    emit_mark(decoder, VALUE_END);
}

static void decode_instruction(struct decoder *decoder, const char *data, bool is_seccomp) {
    struct sock_filter step;
    memcpy(&step, data, sizeof step);
    bool jumps = step.jt || step.jf;
    emit_mark(decoder, VALUE_PHRASE);
    emit_syntax(decoder, jumps ? "BPF_JUMP(" : "BPF_STMT(");
    decode_code(decoder, step.code);
    emit_syntax(decoder, ", ");
    label(decoder, "k");
    if (!jumps && is_seccomp && BPF_CLASS(step.code) == BPF_RET)
        decode_field_and_flags(decoder, &type_seccomp_action, SECCOMP_RET_ACTION_FULL, &type_xint,
                               step.k);
    else if (!jumps && !is_seccomp && BPF_CLASS(step.code) == BPF_LD &&
             BPF_MODE(step.code) == BPF_ABS && step.k >= (uint32_t)SKF_LL_OFF)
        decode_special_offset(decoder, step.k);
    else
        emit_number(decoder, RADIX_HEX, step.k);
    if (jumps) {
        emit_syntax(decoder, ", ");
        decode_member(decoder, "jt", &type_xchar, step.jt);
        emit_syntax(decoder, ", ");
        decode_member(decoder, "jf", &type_xchar, step.jf);
    }
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}

static void decode_seccomp_step(struct decoder *decoder, struct bytes step) {
    decode_instruction(decoder, step.data, true);
}
static RECORD(seccomp_step, sizeof(struct sock_filter), decode_seccomp_step);

static void decode_socket_step(struct decoder *decoder, struct bytes step) {
    decode_instruction(decoder, step.data, false);
}
static RECORD(socket_step, sizeof(struct sock_filter), decode_socket_step);

void decode_filter(struct decoder *decoder, uint64_t address, uint64_t count, bool is_seccomp) {
    if (decoder->options.unabbreviated)
        decode_array(decoder, is_seccomp ? &type_seccomp_step : &type_socket_step, address,
                     MIN(count, UINT16_MAX));
    else
        emit_address(decoder, address);
}

static void decode_program(struct decoder *decoder, const char *program, bool is_seccomp) {
    uint64_t count = load(program, sizeof(uint16_t));
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "len", &type_ushort, count);
    label(decoder, "filter");
    decode_filter(decoder, load_word(decoder, program, 1), count, is_seccomp);
    emit_mark(decoder, VALUE_END);
}

static void decode_seccomp_program(struct decoder *decoder, struct bytes program) {
    decode_program(decoder, program.data, true);
}
RECORD(seccomp_program, SIZES(16, 8), decode_seccomp_program, .follows_pointers = true);

static void decode_socket_program(struct decoder *decoder, struct bytes program) {
    decode_program(decoder, program.data, false);
}
RECORD(socket_program, SIZES(16, 8), decode_socket_program, .follows_pointers = true);
