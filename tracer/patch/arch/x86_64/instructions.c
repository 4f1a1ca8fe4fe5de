#include "tracer/patch/arch/x86_64/instructions.h"

#include <Zydis/Zydis.h>
#include <emmintrin.h>
#include <string.h>

const struct survey_limits survey_limits = {.machine = EM_X86_64,
                                            .call_size = CALL_SIZE,
                                            .reach_back = -INT8_MIN - CALL_SIZE,
                                            .reach_ahead = INT8_MAX + CALL_SIZE};

enum { INT3 = 0xcc, MOV_TO_EAX = 0xb8, MOV_TO_EAX_SIZE = 5 };

static const ZydisDecoder *decoder(bool minimal) {
    static ZydisDecoder decoders[2];
    static bool ready;
    if (UNLIKELY(!ready)) {
        ZydisDecoderInit(&decoders[false], ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
        decoders[true] = decoders[false];
        ZydisDecoderEnableMode(&decoders[true], ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
        ready = true;
    }
    return &decoders[minimal];
}

// Any other NOP may carry a value, such as an rseq signature.
static bool is_canonical_nop(const uint8_t *bytes, size_t length) {
    static const uint8_t forms[][8] = {
        [1] = {ONE_BYTE_NOP},     [3] = {0x0f, 0x1f, 0x00}, [4] = {0x0f, 0x1f, 0x40},
        [5] = {0x0f, 0x1f, 0x44}, [7] = {0x0f, 0x1f, 0x80}, [8] = {0x0f, 0x1f, 0x84},
    };
    for (; *bytes == 0x66 || *bytes == 0x2e; bytes++)
        length--;
    return length < COUNT_OF(forms) && memcmp(bytes, forms[length], length) == 0;
}

static enum instruction_kind classify(const ZydisDecodedInstruction *decoded,
                                      const uint8_t *bytes) {
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_SYSCALL:
        return decoded->length == CALL_SIZE ? INSTRUCTION_SYSCALL : INSTRUCTION_INVALID;
    case ZYDIS_MNEMONIC_CALL:
        return INSTRUCTION_CALL;
    case ZYDIS_MNEMONIC_JMP: {
        bool through_global = decoded->raw.modrm.mod == 0 && decoded->raw.modrm.rm == 5;
        return decoded->raw.imm[0].is_relative || through_global ? INSTRUCTION_NO_RETURN
                                                                 : INSTRUCTION_COMPUTED_JUMP;
    }
    case ZYDIS_MNEMONIC_RET:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_UD2:
        return INSTRUCTION_NO_RETURN;
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_NOP:
        return INSTRUCTION_FILLER;
    case ZYDIS_MNEMONIC_ADD:
        return bytes[0] == 0 && bytes[1] == 0 ? INSTRUCTION_INVALID : INSTRUCTION_PLAIN;
    case ZYDIS_MNEMONIC_INSB:
    case ZYDIS_MNEMONIC_INSD:
    case ZYDIS_MNEMONIC_OUTSB:
    case ZYDIS_MNEMONIC_OUTSD: // the letters l to o
        return INSTRUCTION_INVALID;
    default:
        return INSTRUCTION_PLAIN;
    }
}

// All that matters here follows from an instruction's head: the bytes before its offset and its
// immediate. Few heads are in use, so remembering them saves nine decodings in ten.
struct form {
    uint32_t head;
    uint8_t head_size; // 0 in an unused entry
    uint8_t kind;
    uint8_t length;
    uint8_t branch_size; // of the displacement that ends a branch
};

enum { FORM_BITS = 12 };

static uint32_t head_of(const uint8_t *bytes, unsigned size) {
    uint32_t head;
    memcpy(&head, bytes, sizeof head);
    return head & (UINT32_MAX >> (32 - 8 * size));
}

static struct form *form_entry(uint32_t head) {
    static struct form forms[1 << FORM_BITS];
    return &forms[head * UINT32_C(0x9e3779b1) >> (32 - FORM_BITS)];
}

static struct form learn_form(const uint8_t *bytes) {
    ZydisDecodedInstruction decoded;
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(decoder(true), nullptr, bytes,
                                                  LONGEST_INSTRUCTION,
                                                  &decoded)) ||
        decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW) // whose opcode comes last
        return (struct form){.kind = INSTRUCTION_INVALID, .length = 1};
    unsigned tail_bits = decoded.raw.disp.size + decoded.raw.imm[0].size + decoded.raw.imm[1].size;
    struct form form = {
        .head_size = (uint8_t)(decoded.length - tail_bits / 8),
        .kind = (uint8_t)classify(&decoded, bytes),
        .length = decoded.length,
        .branch_size = decoded.raw.imm[0].is_relative ? decoded.raw.imm[0].size / 8 : 0,
    };
    if (form.head_size <= sizeof form.head) {
        form.head = head_of(bytes, form.head_size);
        *form_entry(form.head) = form;
    }
    return form;
}

static struct form find_form(const uint8_t *bytes) {
#pragma GCC unroll 4
    for (unsigned size = 1; size <= sizeof(uint32_t); size++) {
        uint32_t head = head_of(bytes, size);
        const struct form *form = form_entry(head);
        if (form->head == head && form->head_size == size)
            return *form;
    }
    return learn_form(bytes);
}

struct instruction instruction_decode(const uint8_t *bytes) {
    struct form form = find_form(bytes);
    struct instruction instruction = {
        .kind = form.kind, .length = form.length, .branches = form.branch_size != 0};
    if (form.branch_size == sizeof(int32_t))
        memcpy(&instruction.displacement, bytes + form.length - sizeof(int32_t), sizeof(int32_t));
    else if (form.branch_size == sizeof(int8_t))
        instruction.displacement = short_displacement(bytes[form.length - 1]);
    else if (instruction.branches)
        instruction.kind = INSTRUCTION_INVALID;
    if (form.kind == INSTRUCTION_FILLER && *bytes != INT3 && !is_canonical_nop(bytes, form.length))
        instruction.kind = INSTRUCTION_PLAIN;
    return instruction;
}

// Most pairs of call bytes are part of an offset, deep in a function that is costly to decode.
// Decoding falls into step within a few instructions wherever it starts, which weeds those out.
static bool is_plausible(const uint8_t *call) {
    static const uint8_t run_ups[] = {24, 41};
    if (call[-MOV_TO_EAX_SIZE] == MOV_TO_EAX && call[-2] == 0 && call[-1] == 0)
        return true;
    if (call[2] == call[3] && (call[2] == 0 || call[2] == UINT8_MAX))
        return false;
    for (size_t i = 0; i < COUNT_OF(run_ups); i++) {
        const uint8_t *at = call - run_ups[i];
        while (at < call)
            at += instruction_decode(at).length;
        if (at == call)
            return true;
    }
    return false;
}

static uint64_t call_bytes_in_vector(const uint8_t *bytes) {
    __m128i first = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)bytes), _mm_set1_epi8(0x0f));
    __m128i second = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)(bytes + 1)), _mm_set1_epi8(5));
    return (uint64_t)_mm_movemask_epi8(_mm_and_si128(first, second));
}

size_t survey_next_candidate(const uint8_t *bytes, size_t from, size_t size) {
    for (; from < size; from += 64) {
        const uint8_t *line = bytes + from;
        uint64_t hits = call_bytes_in_vector(line) | call_bytes_in_vector(line + 16) << 16 |
                        call_bytes_in_vector(line + 32) << 32 |
                        call_bytes_in_vector(line + 48) << 48;
        for (; hits != 0; hits &= hits - 1) {
            size_t at = from + (size_t)__builtin_ctzll(hits);
            if (at < size && is_plausible(bytes + at))
                return at;
        }
    }
    return size;
}

struct operation {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static bool decode_operation(const uint8_t *bytes, struct operation *operation) {
    return ZYAN_SUCCESS(ZydisDecoderDecodeFull(decoder(false), bytes, LONGEST_INSTRUCTION,
                                               &operation->instruction, operation->operands));
}

// ZYDIS_REGISTER_NONE for anything but a general register.
static ZydisRegister whole_register(const ZydisDecodedOperand *operand) {
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        return ZYDIS_REGISTER_NONE;
    ZydisRegister whole =
        ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value);
    return ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64 ? whole : ZYDIS_REGISTER_NONE;
}

static bool writes(const struct operation *operation, ZydisRegister target) {
    if (operation->instruction.mnemonic == ZYDIS_MNEMONIC_SYSCALL && target == ZYDIS_REGISTER_RAX)
        return true;
    for (size_t i = 0; i < operation->instruction.operand_count; i++)
        if ((operation->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) &&
            whole_register(&operation->operands[i]) == target)
            return true;
    return false;
}

bool instructions_select_call(const uint8_t *const *starts, size_t count, int32_t *number) {
    *number = PATCH_UNKNOWN_NUMBER;
    ZydisRegister holder = ZYDIS_REGISTER_RAX;
    bool loaded = false;
    while (count-- > 0) {
        if (holder == ZYDIS_REGISTER_RAX && *starts[count] == MOV_TO_EAX) {
            memcpy(number, starts[count] + 1, sizeof *number);
            return true;
        }
        struct operation operation;
        if (!decode_operation(starts[count], &operation))
            break;
        if (!writes(&operation, holder))
            continue;
        const ZydisDecodedOperand *source = &operation.operands[1];
        ZydisMnemonic mnemonic = operation.instruction.mnemonic;
        if (operation.instruction.operand_width < 32)
            break;
        if (mnemonic == ZYDIS_MNEMONIC_XOR && whole_register(source) == holder) {
            *number = 0;
            return true;
        }
        if (mnemonic != ZYDIS_MNEMONIC_MOV && mnemonic != ZYDIS_MNEMONIC_MOVSXD)
            break;
        loaded = true;
        if (source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
            *number = (int32_t)source->imm.value.s;
        holder = whole_register(source);
        if (holder == ZYDIS_REGISTER_NONE)
            break;
    }
    return loaded;
}

// A fault in a stub is delivered at the original instruction, so memory operands can move.
static bool is_movable_operand(const struct operation *operation, size_t index,
                               uint8_t *distance_at) {
    const ZydisDecodedOperand *operand = &operation->operands[index];
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        if (operand->mem.base == ZYDIS_REGISTER_RIP)
            *distance_at = operation->instruction.raw.disp.offset;
        return operand->mem.base != ZYDIS_REGISTER_EIP;
    }
    return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE ||
           whole_register(operand) != ZYDIS_REGISTER_NONE ||
           (operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
            ZydisRegisterGetClass(operand->reg.value) == ZYDIS_REGCLASS_XMM);
}

static bool is_movable(const uint8_t *bytes, uint8_t *distance_at) {
    if (*bytes == MOV_TO_EAX)
        return true;
    struct operation operation;
    if (!decode_operation(bytes, &operation))
        return false;
    switch (operation.instruction.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_MOVZX:
    case ZYDIS_MNEMONIC_MOVAPS:
    case ZYDIS_MNEMONIC_MOVUPS:
    case ZYDIS_MNEMONIC_LEA:
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_XOR:
        return is_movable_operand(&operation, 0, distance_at) &&
               is_movable_operand(&operation, 1, distance_at);
    default:
        return false;
    }
}

// An instruction that counts from its own address has room for a jump, so it ends the search.
const uint8_t *instructions_find_movable(const uint8_t *const *starts, size_t count,
                                         uint8_t *distance_at) {
    for (size_t i = count; i-- > 0;) {
        if (starts[count] - starts[i] > PATCH_MAX_MOVED || !is_movable(starts[i], distance_at))
            break;
        if (starts[i + 1] - starts[i] >= PATCH_JUMP_SIZE)
            return starts[i];
    }
    return nullptr;
}
