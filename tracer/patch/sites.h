// Finds the call instructions in an ELF file, and a safe way to divert each.
#pragma once

#include "base/common.h"

enum {
    PATCH_JUMP_SIZE = 5,
    PATCH_MAX_MOVED = 24,
    PATCH_UNKNOWN_NUMBER = -1,
};

enum patch_form {
    // The call instruction becomes a short jump to dead padding at `jump_offset`.
    PATCH_THROUGH_PADDING,
    // The instruction at `jump_offset` becomes the jump. The stub runs `moved`: every instruction
    // from there up to the call, none of which branches.
    PATCH_EARLIER_INSTRUCTION,
};

// Offsets are in the file. All bytes of a site, from its jump to its call, lie in one page.
struct patch_site {
    uint64_t call_offset;
    uint64_t jump_offset; // where the long jump goes
    enum patch_form form;
    int32_t number; // a hint: the call that the code just before the site selects
    uint8_t original[PATCH_JUMP_SIZE]; // the file's bytes at `jump_offset`
    uint8_t moved_size;
    uint8_t distance_at; // in `moved`, of an offset from the instruction itself; 0 if there is none
    uint8_t moved[PATCH_MAX_MOVED];
};

struct patch_sites {
    struct patch_site *items; // by `call_offset`; no two share a byte; the caller frees them
    size_t count;
};

// Empty for anything but a sound 64-bit ELF file. The file may be garbage, or shrink meanwhile.
// `start` and `end` are offsets, and cut no page.
struct patch_sites patch_find_sites(int fd, uint64_t start, uint64_t end);
