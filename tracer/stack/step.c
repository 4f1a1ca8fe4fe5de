#include "tracer/stack/step.h"

#include "base/alloc.h"

#include <dwarf.h>

static const struct recipe same_frame_pointer = {.origin = ORIGIN_FRAME_POINTER};

static struct recipe saved_at(int64_t offset) {
    return (struct recipe){.origin = ORIGIN_CFA, .load = true, .offset = offset};
}

struct step step_ordinary(uint8_t word_size, enum origin origin, int64_t cfa_offset,
                          int64_t frame_pointer_offset) {
    return (struct step){
        .word_size = word_size,
        .cfa = {.origin = origin, .offset = cfa_offset},
        .return_address = saved_at(-word_size),
        .stack_pointer = {.origin = ORIGIN_CFA},
        .frame_pointer = frame_pointer_offset ? saved_at(frame_pointer_offset) : same_frame_pointer,
    };
}

struct step step_by_frame_pointer(uint8_t word_size) {
    int64_t two_words = 2 * (int64_t)word_size;
    return step_ordinary(word_size, ORIGIN_FRAME_POINTER, two_words, -two_words);
}

static enum origin origin_of_register(uint64_t number, uint8_t word_size) {
    if (number == (uint64_t)stack_pointer_register(word_size))
        return ORIGIN_STACK_POINTER;
    bool frame = number == (uint64_t)frame_pointer_register(word_size);
    return frame ? ORIGIN_FRAME_POINTER : ORIGIN_UNKNOWN;
}

// `locates` says that the expression gives where the value is, unless it ends by saying otherwise.
static struct recipe recipe_of(const Dwarf_Op *operations, size_t count, bool locates,
                               uint8_t word_size) {
    struct recipe recipe = {};
    for (const Dwarf_Op *at = operations; at < operations + count; at++) {
        uint64_t offset = (uint64_t)recipe.offset;
        if (at->atom == DW_OP_stack_value) {
            locates = false;
            continue;
        }
        if (recipe.load)
            return (struct recipe){};
        if (at->atom == DW_OP_call_frame_cfa) {
            recipe.origin = ORIGIN_CFA;
        } else if (at->atom == DW_OP_bregx) {
            recipe.origin = origin_of_register(at->number, word_size);
            offset = at->number2;
        } else if (at->atom >= DW_OP_breg0 && at->atom <= DW_OP_breg31) {
            recipe.origin = origin_of_register(at->atom - DW_OP_breg0, word_size);
            offset = at->number;
        } else if (at->atom == DW_OP_plus_uconst) {
            offset += at->number;
        } else if (at->atom == DW_OP_deref) {
            recipe.load = true;
        } else {
            return (struct recipe){};
        }
        recipe.offset = (int64_t)offset;
    }
    if (locates && recipe.load)
        return (struct recipe){};
    recipe.load |= locates;
    return recipe;
}

// False, leaving `recipe` alone, if the table does not say that the register was saved.
static bool find_saved(Dwarf_Frame *frame, int number, uint8_t word_size, struct recipe *recipe) {
    Dwarf_Op room[3], *operations;
    size_t count;
    if (dwarf_frame_register(frame, number, room, &operations, &count) != 0 || count == 0)
        return false;
    *recipe = recipe_of(operations, count, true, word_size);
    return true;
}

bool step_from_cfi(Dwarf_CFI *table, uint64_t address, uint8_t word_size, struct step *step) {
    AUTO_FREE Dwarf_Frame *frame = nullptr;
    if (dwarf_cfi_addrframe(table, address, &frame) != 0)
        return false;
    *step = (struct step){.word_size = word_size,
                          .frame_pointer = same_frame_pointer,
                          .stack_pointer = {.origin = ORIGIN_CFA}};
    int return_register = dwarf_frame_info(frame, nullptr, nullptr, &step->signal_frame);
    Dwarf_Op *operations;
    size_t count;
    if (dwarf_frame_cfa(frame, &operations, &count) == 0 && count)
        step->cfa = recipe_of(operations, count, false, word_size);
    step->outermost = !find_saved(frame, return_register, word_size, &step->return_address);
    find_saved(frame, frame_pointer_register(word_size), word_size, &step->frame_pointer);
    if (step->signal_frame)
        find_saved(frame, stack_pointer_register(word_size), word_size, &step->stack_pointer);
    return true;
}

static bool same_recipe(struct recipe a, struct recipe b) {
    return a.origin == b.origin && a.load == b.load && a.offset == b.offset;
}

struct unwind_rule step_rule(const struct step *step) {
    if (step->outermost)
        return (struct unwind_rule){.base = UNWIND_OUTERMOST};
    bool by_stack = step->cfa.origin == ORIGIN_STACK_POINTER;
    struct unwind_rule rule = {
        .cfa_offset = (int32_t)step->cfa.offset,
        .frame_pointer_offset = (int16_t)step->frame_pointer.offset,
        .base = by_stack ? UNWIND_FROM_STACK_POINTER : UNWIND_FROM_FRAME_POINTER,
    };
    // The rule fits if it means what the step does.
    struct step meant =
        step_ordinary(sizeof(uint64_t), by_stack ? ORIGIN_STACK_POINTER : ORIGIN_FRAME_POINTER,
                      rule.cfa_offset, rule.frame_pointer_offset);
    bool fits = !step->signal_frame && step->word_size == meant.word_size &&
                same_recipe(step->cfa, meant.cfa) &&
                same_recipe(step->return_address, meant.return_address) &&
                same_recipe(step->frame_pointer, meant.frame_pointer);
    return fits ? rule : (struct unwind_rule){.base = UNWIND_UNKNOWN};
}
