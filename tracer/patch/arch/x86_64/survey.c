// Decodes one function from its start, to tell calls from look-alikes and padding from live code.
#include "tracer/patch/survey.h"

#include "base/alloc.h"
#include "tracer/patch/arch/x86_64/instructions.h"

#include <emmintrin.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FUNCTION = 2 << 20,
    LONGEST_PADDING = 64,
    BUFFER_MARGIN =
        SURVEY_MARGIN + 32, // a vector and a branch may overrun the bytes that were read
    SMALLEST_ALIGNMENT = 8,
    FUNCTION_ALIGNMENT = 16,
    LOOK_BACK = 16, // instructions
    // A NOP this long ends in an index byte and a 32-bit offset. With a jump in their place it is
    // still the same NOP, so it does not matter whether anything runs it.
    ROOMY_NOP = 8,
    ENTRY_MARKER_SIZE = 4, // endbr64, which a patchable entry follows
};

enum mark {
    MARK_KIND = 0x07,      // enum instruction_kind, where a decoded instruction starts
    MARK_TARGET = 1 << 3,  // of a decoded branch
    MARK_SUSPECT = 1 << 4, // bytes nearby would branch here, if they are an instruction
    MARK_POINTED = 1 << 5, // bytes nearby would be an offset to here
    MARK_CALLED = 1 << 6,
};

// Positions count from the function's start. SURVEY_MARGIN more are valid on either side.
struct listing {
    const struct function *function;
    uint64_t offset; // in the file
    uint8_t *bytes;
    uint8_t *marks;
    ptrdiff_t size;
    ptrdiff_t known;     // the function's own size
    ptrdiff_t decoded;   // where decoding has got to
    bool hidden_entries; // something other than a direct branch may lead into it
};

static enum instruction_kind kind_at(const struct listing *listing, ptrdiff_t at) {
    return listing->marks[at] & MARK_KIND;
}

static ptrdiff_t after(const struct listing *listing, ptrdiff_t at) {
    do
        at++;
    while (at < listing->decoded && kind_at(listing, at) == INSTRUCTION_INVALID);
    return at;
}

static bool ends_flow(enum instruction_kind kind) {
    return kind == INSTRUCTION_NO_RETURN || kind == INSTRUCTION_COMPUTED_JUMP;
}

static void mark(struct listing *listing, ptrdiff_t at, enum mark bit) {
    if (at >= 0 && at < listing->size)
        listing->marks[at] |= bit;
}

static void listing_free(struct listing *listing) {
    if (listing->bytes)
        free(listing->bytes - BUFFER_MARGIN);
    listing->bytes = nullptr;
}

static bool listing_read(struct listing *listing, struct elf_file *file,
                         const struct function *function, uint64_t end) {
    const struct code_range *code = elf_file_code_at(file, function->start);
    size_t size = end - function->start;
    if (size > LARGEST_FUNCTION)
        return false;
    size_t room = BUFFER_MARGIN + size + BUFFER_MARGIN;
    uint8_t *bytes = (uint8_t *)xcalloc(2, room) + BUFFER_MARGIN;
    *listing = (struct listing){.function = function,
                                .offset = function->start - code->address + code->offset,
                                .bytes = bytes,
                                .marks = bytes + room,
                                .size = (ptrdiff_t)size,
                                .known = (ptrdiff_t)(function->end - function->start),
                                .hidden_entries = function->kind != FUNCTION_PLAIN};
    size_t before = MIN(function->start - code->address, SURVEY_MARGIN);
    size_t beyond = MIN(code->address + code->size - end, SURVEY_MARGIN);
    return elf_file_read(file, listing->offset - before, bytes - before, before + size + beyond);
}

// False if it meets something that is not code before `limit`.
static bool decode_to(struct listing *listing, struct elf_file *file, ptrdiff_t limit) {
    while (listing->decoded < MIN(limit, listing->size)) {
        ptrdiff_t at = listing->decoded;
        struct instruction instruction = instruction_decode(listing->bytes + at);
        ptrdiff_t end = at + instruction.length;
        if (instruction.kind == INSTRUCTION_INVALID ||
            end > (at < listing->known ? listing->known : listing->size))
            return false;
        if (instruction.branches) {
            ptrdiff_t target = end + instruction.displacement;
            // A call to an undefined weak function goes to address 0.
            uint64_t address = listing->function->start + (uint64_t)target;
            if (at >= listing->known && address != 0 && !elf_file_code_at(file, address))
                return false;
            mark(listing, target, MARK_TARGET);
            if (instruction.kind == INSTRUCTION_CALL)
                mark(listing, target, MARK_CALLED);
        }
        listing->hidden_entries |= instruction.kind == INSTRUCTION_COMPUTED_JUMP;
        listing->marks[at] |= instruction.kind;
        listing->decoded = end;
    }
    return true;
}

// A branch into the middle of an instruction shows that data has put decoding out of step.
static bool is_in_step(const struct listing *listing) {
    enum { LOCK_PREFIX = 0xf0 }; // glibc skips it while there is one thread
    const uint8_t *end = listing->marks + listing->decoded;
    for (int marks = MARK_TARGET; marks <= (MARK_TARGET | MARK_CALLED); marks += MARK_CALLED)
        for (const uint8_t *at = listing->marks; (at = memchr(at, marks, (size_t)(end - at))); at++)
            if (listing->bytes[at - listing->marks - 1] != LOCK_PREFIX)
                return false;
    return true;
}

static void mark_by_offset(struct listing *listing, ptrdiff_t at, enum mark bit) {
    int32_t offset;
    memcpy(&offset, listing->bytes + at, sizeof offset);
    mark(listing, at + (ptrdiff_t)sizeof offset + offset, bit);
}

// Reads the bytes that were not decoded, in the function and around it, as if any of them could
// start a branch.
static void mark_suspects(struct listing *listing, ptrdiff_t from, ptrdiff_t to) {
    typedef uint8_t vector __attribute__((vector_size(16)));
    for (; from < to; from += sizeof(vector)) {
        vector opcodes;
        memcpy(&opcodes, listing->bytes + from, sizeof opcodes);
        unsigned near = (unsigned)_mm_movemask_epi8(
            (__m128i)(((opcodes & 0xf0) == 0x70) | (opcodes == 0xeb) | ((opcodes & 0xfc) == 0xe0)));
        vector escapes;
        memcpy(&escapes, listing->bytes + from - 1, sizeof escapes);
        unsigned far = (unsigned)_mm_movemask_epi8(
            (__m128i)(((opcodes & 0xfe) == 0xe8) |
                      (((opcodes & 0xf0) == 0x80) & (escapes == 0x0f))));
        for (; near != 0; near &= near - 1) {
            ptrdiff_t at = from + __builtin_ctz(near);
            mark(listing, at + 2 + short_displacement(listing->bytes[at + 1]), MARK_SUSPECT);
        }
        for (; far != 0; far &= far - 1)
            mark_by_offset(listing, from + __builtin_ctz(far) + 1, MARK_SUSPECT);
    }
}

// Finds labels whose address is taken by `lea label(%rip)`.
static void mark_pointed(struct listing *listing) {
    enum { LEA = 0x8d };
    const uint8_t *end = listing->bytes + listing->size;
    for (const uint8_t *at = listing->bytes; (at = memchr(at, LEA, (size_t)(end - at))); at++)
        if ((at[1] & 0xc7) == 0x05)
            mark_by_offset(listing, at + 2 - listing->bytes, MARK_POINTED);
}

static bool finish_listing(struct listing *listing) {
    if (!is_in_step(listing))
        return false;
    listing->hidden_entries |= listing->decoded < listing->known;
    mark_suspects(listing, -SURVEY_MARGIN, 0);
    mark_suspects(listing, listing->decoded, listing->size + SURVEY_MARGIN);
    mark_pointed(listing);
    return true;
}

static bool has_mark(const struct listing *listing, ptrdiff_t from, ptrdiff_t to, unsigned bits) {
    for (; from < to; from++)
        if (listing->marks[from] & bits)
            return true;
    return false;
}

static void add_slot(struct survey *survey, const struct listing *listing, ptrdiff_t at) {
    struct jump_slot slot = {.offset = listing->offset + (uint64_t)at};
    memcpy(slot.original, listing->bytes + at, PATCH_JUMP_SIZE);
    APPEND(survey->slots, survey->slot_count, slot);
}

static bool is_aligned(const struct listing *listing, ptrdiff_t at, unsigned alignment) {
    return (listing->function->start + (uint64_t)at) % alignment == 0;
}

// Fillers count as padding only as far as they align something. Those that go further, and runs of
// one-byte NOPs, may be room that a program keeps for patching itself.
static ptrdiff_t padding_end(const struct listing *listing, ptrdiff_t start) {
    ptrdiff_t end = start;
    for (ptrdiff_t at = start; at < listing->decoded && at - start < LONGEST_PADDING &&
                               kind_at(listing, at) == INSTRUCTION_FILLER;) {
        bool one_byte_nop = listing->bytes[at] == ONE_BYTE_NOP;
        at = after(listing, at);
        if (is_aligned(listing, at, SMALLEST_ALIGNMENT))
            end = at;
        if (one_byte_nop || (at > listing->known && is_aligned(listing, at, FUNCTION_ALIGNMENT)))
            break;
    }
    return end;
}

static void add_padding(struct survey *survey, const struct listing *listing, ptrdiff_t start,
                        bool flow_ended) {
    if (start >= listing->known && is_aligned(listing, start, FUNCTION_ALIGNMENT))
        return;
    ptrdiff_t end = padding_end(listing, start);
    // A jump table or a landing pad may lead anywhere in a function, but not past its end.
    bool between_functions = (start <= listing->known && end >= listing->known) ||
                             (start > listing->known && (listing->marks[end] & MARK_CALLED));
    bool dead = flow_ended &&
                (between_functions || (end < listing->known && !listing->hidden_entries)) &&
                !has_mark(listing, start, end, MARK_TARGET | MARK_SUSPECT | MARK_POINTED);
    if (dead) {
        for (ptrdiff_t at = start; at + PATCH_JUMP_SIZE <= end; at += PATCH_JUMP_SIZE)
            add_slot(survey, listing, at);
        return;
    }
    for (ptrdiff_t at = start; at < end; at = after(listing, at))
        if (after(listing, at) - at >= ROOMY_NOP)
            add_slot(survey, listing, after(listing, at) - PATCH_JUMP_SIZE);
}

static void add_slots(struct survey *survey, const struct listing *listing) {
    enum instruction_kind before = INSTRUCTION_FILLER;
    for (ptrdiff_t at = 0; at < listing->decoded; at++) {
        enum instruction_kind kind = kind_at(listing, at);
        if (kind == INSTRUCTION_INVALID)
            continue;
        if (kind == INSTRUCTION_FILLER && before != INSTRUCTION_FILLER &&
            (at > ENTRY_MARKER_SIZE || ends_flow(before)))
            add_padding(survey, listing, at, ends_flow(before));
        before = kind;
    }
}

static void add_call(struct survey *survey, const struct listing *listing, ptrdiff_t at,
                     bool reached) {
    const uint8_t *history[LOOK_BACK + 1];
    const uint8_t **starts = &history[LOOK_BACK];
    *starts = listing->bytes + at;
    for (ptrdiff_t back = at - 1; back >= 0 && starts > history; back--) {
        enum instruction_kind kind = kind_at(listing, back);
        if (ends_flow(kind) || kind == INSTRUCTION_CALL)
            break;
        if (kind != INSTRUCTION_INVALID)
            *--starts = listing->bytes + back;
    }
    size_t count = (size_t)(&history[LOOK_BACK] - starts);

    struct surveyed_call call = {.address = listing->function->start + (uint64_t)at,
                                 .site.call_offset = listing->offset + (uint64_t)at};
    // Data can follow a return, even inside a function.
    if (!instructions_select_call(starts, count, &call.site.number) && !reached)
        return;
    uint8_t distance_at = 0;
    const uint8_t *moved = instructions_find_movable(starts, count, &distance_at);
    if (moved) {
        ptrdiff_t from = moved - listing->bytes;
        call.divertible = true;
        call.bypassed = has_mark(listing, from + 1, at + 1, MARK_TARGET | MARK_SUSPECT);
        call.site.form = PATCH_EARLIER_INSTRUCTION;
        call.site.jump_offset = listing->offset + (uint64_t)from;
        call.site.moved_size = (uint8_t)(at - from);
        call.site.distance_at = distance_at;
        memcpy(call.site.moved, moved, call.site.moved_size);
        memcpy(call.site.original, moved, PATCH_JUMP_SIZE);
    }
    APPEND(survey->calls, survey->call_count, call);
}

static void add_calls(struct survey *survey, const struct listing *listing, ptrdiff_t last) {
    bool reached = listing->function->kind != FUNCTION_LABEL;
    for (ptrdiff_t at = 0; at <= last && at < listing->decoded; at++) {
        enum instruction_kind kind = kind_at(listing, at);
        if (kind == INSTRUCTION_INVALID)
            continue;
        reached |=
            listing->marks[at] & (at < listing->known ? MARK_TARGET | MARK_SUSPECT : MARK_TARGET);
        if (kind == INSTRUCTION_SYSCALL)
            add_call(survey, listing, at, reached);
        reached &= !ends_flow(kind);
    }
}

// Decodes the function itself as far as `needed`, and the padding after it if that is close.
static bool list_function(struct listing *listing, struct elf_file *file,
                          const struct function *function, ptrdiff_t needed) {
    if (!listing_read(listing, file, function,
                      MIN(function->next, function->end + LONGEST_PADDING)))
        return false;
    if (listing->known - needed < LONGEST_PADDING)
        needed = listing->known;
    if (!decode_to(listing, file, needed))
        return false;
    while (listing->decoded >= listing->known && listing->decoded < listing->size &&
           instruction_decode(listing->bytes + listing->decoded).kind == INSTRUCTION_FILLER &&
           decode_to(listing, file, listing->decoded + 1))
        continue;
    return finish_listing(listing);
}

// Code that no table vouches for is believed only if all of it, up to the next known function,
// decodes in step.
static bool list_stretch(struct listing *listing, struct elf_file *file,
                         const struct function *function) {
    if (listing_read(listing, file, function, function->next) &&
        decode_to(listing, file, listing->size) && finish_listing(listing))
        return true;
    listing_free(listing);
    return false;
}

void survey_calls(struct survey *survey, struct elf_file *file, const struct function *function) {
    struct listing listing = {};
    ptrdiff_t last = (ptrdiff_t)(function->address - function->start);
    if ((function->address >= function->end && list_stretch(&listing, file, function)) ||
        list_function(&listing, file, function, last + 1)) {
        add_calls(survey, &listing, last);
        add_slots(survey, &listing);
    }
    listing_free(&listing);
}

void survey_slots(struct survey *survey, struct elf_file *file, const struct function *function) {
    struct listing listing = {};
    if (list_function(&listing, file, function, PTRDIFF_MAX))
        add_slots(survey, &listing);
    listing_free(&listing);
}
