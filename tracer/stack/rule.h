// How to step from a frame to its caller without reading unwind tables. The recorder includes this.
#pragma once

#include <stdint.h>

enum { STACK_MAX_DEPTH = 256 };

enum unwind_base : uint8_t {
    UNWIND_UNKNOWN,            // only the tracer can unwind this frame
    UNWIND_FROM_STACK_POINTER, // CFA = stack pointer + cfa_offset
    UNWIND_FROM_FRAME_POINTER, // CFA = frame pointer + cfa_offset
    UNWIND_OUTERMOST,          // there is no caller
};

// The caller's stack pointer is the CFA, and its address is the word just below the CFA. An address
// of 0 ends the stack and is not part of it.
struct unwind_rule {
    int32_t cfa_offset;
    int16_t
        frame_pointer_offset; // from the CFA to the caller's frame pointer; 0 if it is unchanged
    enum unwind_base base;
};

struct unwind_frame {
    uint64_t address, stack_pointer, frame_pointer;
};

enum unwind_result {
    UNWIND_MOVED,    // the frame is now the caller's
    UNWIND_FINISHED, // the frame was the last
    UNWIND_STUCK,    // the rule does not say, or the stack cannot be read
};

// False if the word cannot be read. The address may be garbage, and unaligned.
typedef bool unwind_reader(void *context, uint64_t address, uint64_t *word);

// A walk notes the frame's address, and steps until it finishes or holds STACK_MAX_DEPTH addresses.
static inline enum unwind_result unwind_step(struct unwind_rule rule, struct unwind_frame *frame,
                                             unwind_reader *read_word, void *context) {
    if (rule.base == UNWIND_OUTERMOST)
        return UNWIND_FINISHED;
    if (rule.base != UNWIND_FROM_STACK_POINTER && rule.base != UNWIND_FROM_FRAME_POINTER)
        return UNWIND_STUCK;
    uint64_t base =
        rule.base == UNWIND_FROM_STACK_POINTER ? frame->stack_pointer : frame->frame_pointer;
    uint64_t cfa = base + (uint64_t)rule.cfa_offset;
    if (cfa <= frame->stack_pointer)
        return UNWIND_FINISHED; // a null frame pointer, or a loop
    if (!read_word(context, cfa - sizeof(uint64_t), &frame->address))
        return UNWIND_STUCK;
    if (!frame->address)
        return UNWIND_FINISHED;
    if (rule.frame_pointer_offset &&
        !read_word(context, cfa + (uint64_t)rule.frame_pointer_offset, &frame->frame_pointer))
        return UNWIND_STUCK;
    frame->stack_pointer = cfa;
    return UNWIND_MOVED;
}
