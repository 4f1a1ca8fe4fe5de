// How to step from a frame to its caller without reading unwind tables. The recorder includes this.
#pragma once

#include <stdint.h>

enum { STACK_MAX_DEPTH = 256 };

enum unwind_base {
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
    uint8_t base;             // enum unwind_base
};
