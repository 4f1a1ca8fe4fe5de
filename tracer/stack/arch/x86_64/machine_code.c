// Finds a frame's layout by following the stack and frame pointers through its function's code.
// musl has no unwind tables and keeps no frame pointer, and neither does some assembly in glibc.
#include "base/alloc.h"
#include "tracer/stack/step.h"

#include <Zydis/Zydis.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ucontext.h>

enum { MAX_INSTRUCTIONS = 1 << 13, SEEN_SLOTS = 2 * MAX_INSTRUCTIONS, MAX_FORKS = 512 };
enum { CALL_OPCODE = 0xe8, CALL_LENGTH = 5, CALLER_REACH = 1 << 18, LONGEST_GUESS = 1 << 11 };

// One way through the code. Recipes are in terms of the registers where the search began.
struct path {
    uint64_t address;
    struct recipe stack, frame;
    struct recipe saved; // where the first frame pointer was pushed
    bool past_call;
    bool past_pop; // it was the last instruction
};

struct search {
    const struct image *image;
    ZydisDecoder decoder;
    uint64_t target;     // the address to reach; 0 to reach a return
    uint64_t start, end; // of the function; 0 if unknown
    uint64_t seen[SEEN_SLOTS];
    size_t seen_count;
    struct path forks[MAX_FORKS];
    size_t fork_count;
};

struct instruction {
    ZydisDecodedInstruction head;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

static bool first_visit(struct search *search, uint64_t address) {
    size_t slot = address % SEEN_SLOTS;
    for (; search->seen[slot]; slot = (slot + 1) % SEEN_SLOTS)
        if (search->seen[slot] == address)
            return false;
    if (search->seen_count == MAX_INSTRUCTIONS)
        return false;
    search->seen_count++;
    search->seen[slot] = address;
    return true;
}

static struct recipe *tracked(struct path *path, ZydisRegister name) {
    name = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    if (name == ZYDIS_REGISTER_RSP)
        return &path->stack;
    return name == ZYDIS_REGISTER_RBP ? &path->frame : nullptr;
}

static struct recipe *tracked_operand(struct path *path, const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? tracked(path, operand->reg.value)
                                                        : nullptr;
}

static struct recipe plus(const struct recipe *value, int64_t offset) {
    if (!value || value->load || value->origin == ORIGIN_UNKNOWN)
        return (struct recipe){};
    return (struct recipe){.origin = value->origin, .offset = value->offset + offset};
}

static bool is_first_frame_pointer(struct recipe value) {
    return value.origin == ORIGIN_FRAME_POINTER && !value.load && value.offset == 0;
}

static void pop(struct path *path, struct recipe *into, int64_t size) {
    struct recipe value = plus(&path->stack, 0);
    value.load = true;
    if (value.origin && value.origin == path->saved.origin && value.offset == path->saved.offset) {
        value = (struct recipe){.origin = ORIGIN_FRAME_POINTER};
        path->saved = (struct recipe){};
    }
    path->stack = plus(&path->stack, size);
    if (into)
        *into = value;
}

// The value that an instruction leaves in `before`, its first operand.
static struct recipe result_of(struct path *path, const struct instruction *instruction,
                               const struct recipe *before) {
    const ZydisDecodedOperand *source = &instruction->operands[1];
    bool constant = source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    ZydisMnemonic mnemonic = instruction->head.mnemonic;
    if (mnemonic == ZYDIS_MNEMONIC_ADD && constant)
        return plus(before, source->imm.value.s);
    if (mnemonic == ZYDIS_MNEMONIC_SUB && constant)
        return plus(before, -source->imm.value.s);
    if (mnemonic == ZYDIS_MNEMONIC_MOV)
        return plus(tracked_operand(path, source), 0);
    if (mnemonic == ZYDIS_MNEMONIC_LEA && source->mem.index == ZYDIS_REGISTER_NONE)
        return plus(tracked(path, source->mem.base), source->mem.disp.value);
    return (struct recipe){};
}

static void execute(struct path *path, const struct instruction *instruction) {
    struct recipe *first = tracked_operand(path, &instruction->operands[0]);
    int64_t size = instruction->head.operand_width / 8;
    switch (instruction->head.mnemonic) {
    case ZYDIS_MNEMONIC_CALL:
        path->past_call = true;
        return;
    case ZYDIS_MNEMONIC_PUSH:
        path->stack = plus(&path->stack, -size);
        if (first == &path->frame && is_first_frame_pointer(path->frame) && !path->saved.origin)
            path->saved = path->stack;
        return;
    case ZYDIS_MNEMONIC_POP:
        pop(path, first, size);
        return;
    case ZYDIS_MNEMONIC_LEAVE:
        path->stack = plus(&path->frame, 0);
        pop(path, &path->frame, size);
        return;
    default:
        for (size_t i = 0; i < instruction->head.operand_count; i++) {
            struct recipe *changed = tracked_operand(path, &instruction->operands[i]);
            if (changed && instruction->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
                *changed = i == 0 ? result_of(path, instruction, changed) : (struct recipe){};
        }
    }
}

// A call that never returns runs on into the next function, whose return is not ours. A function
// that calls has a frame to take down, and that one would leave the stack as it found it.
static bool is_own_return(const struct search *search, const struct path *path) {
    bool frameless = path->stack.origin == ORIGIN_STACK_POINTER && path->stack.offset == 0;
    return path->stack.origin && !path->stack.load &&
           (search->end || !frameless || !path->past_call);
}

static bool follow(struct search *search, struct path *path) {
    while (path->address && first_visit(search, path->address)) {
        struct bytes code = image_bytes_at(search->image, path->address);
        struct instruction instruction = {};
        if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&search->decoder, code.data, code.size,
                                                 &instruction.head, instruction.operands)))
            return false;
        ZydisMnemonic mnemonic = instruction.head.mnemonic;
        bool jumps = mnemonic == ZYDIS_MNEMONIC_JMP;
        bool direct = instruction.operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
        bool tail_call = jumps && !direct && path->past_pop;
        if (mnemonic == ZYDIS_MNEMONIC_RET || tail_call)
            return !search->target && is_own_return(search, path);
        if (mnemonic == ZYDIS_MNEMONIC_HLT || mnemonic == ZYDIS_MNEMONIC_UD2 ||
            mnemonic == ZYDIS_MNEMONIC_INT3)
            return false;
        execute(path, &instruction);
        path->address += instruction.head.length;
        path->past_pop = mnemonic == ZYDIS_MNEMONIC_POP;
        if (jumps || instruction.head.meta.category == ZYDIS_CATEGORY_COND_BR) {
            if (!direct)
                return false;
            struct path taken = *path;
            taken.address += instruction.operands[0].imm.value.u;
            if (jumps)
                *path = taken;
            else if (search->fork_count < MAX_FORKS)
                search->forks[search->fork_count++] = taken;
        }
        if (path->address == search->target)
            return true;
        bool outside = path->address < search->start || path->address >= search->end;
        if (search->target ? outside : !jumps && path->address == search->end)
            return false;
    }
    return false;
}

static bool explore(struct search *search, uint64_t from, uint64_t target, struct path *path) {
    memset(search->seen, 0, sizeof search->seen);
    search->seen_count = 0;
    search->target = target;
    search->fork_count = 0;
    struct bytes before = image_bytes_at(search->image, from - CALL_LENGTH);
    *path = (struct path){.address = from,
                          .stack = {.origin = ORIGIN_STACK_POINTER},
                          .frame = {.origin = ORIGIN_FRAME_POINTER},
                          .past_call = before.size && before.data[0] == CALL_OPCODE};
    while (from != target && !follow(search, path)) {
        if (!search->fork_count)
            return false;
        *path = search->forks[--search->fork_count];
    }
    return true;
}

// `path` leads from the function's entry to the frame's address.
static bool step_from_entry(const struct path *path, uint8_t word, struct step *step) {
    bool by_stack = path->stack.origin == ORIGIN_STACK_POINTER && !path->stack.load;
    struct recipe base = by_stack ? path->stack : path->frame;
    bool saved = path->saved.origin == ORIGIN_STACK_POINTER;
    if (base.origin != ORIGIN_STACK_POINTER || base.load || base.offset > 0)
        return false;
    *step = step_ordinary(word, by_stack ? ORIGIN_STACK_POINTER : ORIGIN_FRAME_POINTER,
                          word - base.offset, saved ? path->saved.offset - word : 0);
    return true;
}

// `path` leads from the frame's address to a return.
static struct step step_from_return(const struct path *path, uint8_t word) {
    int64_t cfa = path->stack.offset + word;
    bool restored = path->frame.load && path->frame.origin == path->stack.origin;
    return step_ordinary(word, path->stack.origin, cfa, restored ? path->frame.offset - cfa : 0);
}

// The last target of a nearby call that lies shortly before `address`, or 0.
static uint64_t guess_function_start(const struct image *image, uint64_t address) {
    uint64_t from = address - 1, best = 0;
    for (uint64_t stride = CALLER_REACH; stride; stride /= 2)
        if (image_bytes_at(image, from - stride).size == image_bytes_at(image, from).size + stride)
            from -= stride;
    struct bytes code = image_bytes_at(image, from);
    for (size_t at = 0; at + CALL_LENGTH <= MIN(code.size, 4 * CALLER_REACH); at++) {
        int32_t distance;
        memcpy(&distance, code.data + at + 1, sizeof distance);
        uint64_t target = from + at + CALL_LENGTH + (uint64_t)distance;
        if (code.data[at] == CALL_OPCODE && address - 1 - target < LONGEST_GUESS)
            best = MAX(best, target);
    }
    return best;
}

struct step step_from_code(const struct image *image, uint64_t address, uint64_t function_start,
                           uint64_t function_end) {
    AUTO_FREE struct search *search = NEW(struct search);
    search->image = image;
    search->start = function_start;
    search->end = function_end;
    uint8_t word = image->word_size;
    ZydisDecoderInit(&search->decoder,
                     word == 8 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LONG_COMPAT_32,
                     word == 8 ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    struct path path;
    struct step step = {.outermost = true};
    if (function_start && explore(search, function_start, address, &path) &&
        step_from_entry(&path, word, &step))
        return step;
    if (address != function_end && explore(search, address, 0, &path))
        return step_from_return(&path, word);
    // It never returns, as exit does not, and has no symbol.
    search->start = function_start ? 0 : guess_function_start(image, address);
    search->end = address + LONGEST_GUESS;
    if (search->start && explore(search, search->start, address, &path))
        step_from_entry(&path, word, &step);
    return step;
}

static struct recipe in_signal_context(size_t number) {
    size_t offset = offsetof(ucontext_t, uc_mcontext.gregs) + number * sizeof(greg_t);
    return (struct recipe){.origin = ORIGIN_STACK_POINTER, .load = true, .offset = (int64_t)offset};
}

bool step_from_signal_return(const struct image *image, uint64_t address, struct step *step) {
    // mov $SYS_rt_sigreturn, %rax; syscall
    static const uint8_t restorer[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
    static const size_t boundaries[] = {0, sizeof restorer - 2, sizeof restorer};
    for (size_t i = 0; i < COUNT_OF(boundaries); i++) {
        struct bytes code = image_bytes_at(image, address - boundaries[i]);
        if (code.size >= sizeof restorer && memcmp(code.data, restorer, sizeof restorer) == 0) {
            *step = (struct step){.signal_frame = true,
                                  .word_size = 8,
                                  .cfa = in_signal_context(REG_RSP),
                                  .stack_pointer = {.origin = ORIGIN_CFA},
                                  .return_address = in_signal_context(REG_RIP),
                                  .frame_pointer = in_signal_context(REG_RBP)};
            return true;
        }
    }
    return false;
}
