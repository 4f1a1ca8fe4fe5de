// How to get from a frame to its caller, as far as the stack and frame pointers suffice.
#pragma once

#include "tracer/stack/image.h"
#include "tracer/stack/rule.h"

#include <elfutils/libdw.h>

enum origin { ORIGIN_UNKNOWN, ORIGIN_STACK_POINTER, ORIGIN_FRAME_POINTER, ORIGIN_CFA };

// origin + offset, or the word that is stored there.
struct recipe {
    enum origin origin;
    bool load;
    int64_t offset;
};

struct step {
    bool outermost;
    bool signal_frame; // the caller was interrupted
    bool from_table;   // libunwind can take this step too
    uint8_t word_size;
    struct recipe cfa;
    struct recipe return_address, stack_pointer, frame_pointer; // the caller's
};

// An ordinary frame. `frame_pointer_offset` is as in struct unwind_rule.
struct step step_ordinary(uint8_t word_size, enum origin origin, int64_t cfa_offset,
                          int64_t frame_pointer_offset);
// For code that nothing is known of, such as a JIT's.
struct step step_by_frame_pointer(uint8_t word_size);
// False if `table`, which may be null, does not cover the address.
bool step_from_cfi(Dwarf_CFI *table, uint64_t address, uint8_t word_size, struct step *step);
struct unwind_rule step_rule(const struct step *step);

// The rest is each architecture's own.

// DWARF register numbers.
int stack_pointer_register(uint8_t word_size);
int frame_pointer_register(uint8_t word_size);
// For the code that a signal handler returns to. `address` is that of the next instruction to run.
bool step_from_signal_return(const struct image *image, uint64_t address, struct step *step);
// Reads the machine code of a function without unwind tables. `function_start` is 0 if unknown.
struct step step_from_code(const struct image *image, uint64_t address, uint64_t function_start,
                           uint64_t function_end);
