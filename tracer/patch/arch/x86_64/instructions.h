// What single instructions mean for patching.
#pragma once

#include "tracer/patch/survey.h"

enum { CALL_SIZE = 2, LONGEST_INSTRUCTION = 15, ONE_BYTE_NOP = 0x90 };

enum instruction_kind : uint8_t {
    INSTRUCTION_INVALID, // or so unlikely in a program that the bytes must be data
    INSTRUCTION_PLAIN,
    INSTRUCTION_FILLER, // int3, or a NOP as assemblers write it for alignment
    INSTRUCTION_SYSCALL,
    INSTRUCTION_CALL,
    INSTRUCTION_NO_RETURN, // control never reaches the next instruction
    INSTRUCTION_COMPUTED_JUMP,
};

struct instruction {
    enum instruction_kind kind;
    uint8_t length;
    bool branches;
    int32_t displacement; // of the branch, from the end of the instruction
};

static inline int32_t short_displacement(uint8_t byte) {
    return (byte ^ 0x80) - 0x80;
}

// LONGEST_INSTRUCTION bytes must be readable.
struct instruction instruction_decode(const uint8_t *bytes);

// These take the instructions that run straight into a call: `starts[count]` is the call itself.

// False if they do not load the call's number. It may be PATCH_UNKNOWN_NUMBER if they do.
bool instructions_select_call(const uint8_t *const *starts, size_t count, int32_t *number);
// The last that has room for a jump and can be moved with all that follow it; null if none.
// Sets `distance_at` as in struct patch_site.
const uint8_t *instructions_find_movable(const uint8_t *const *starts, size_t count,
                                         uint8_t *distance_at);
