// What the site finder asks about machine code. Each architecture has its own answers.
#pragma once

#include "tracer/patch/functions.h"
#include "tracer/patch/sites.h"

struct survey_limits {
    uint16_t machine; // as in the ELF header
    uint8_t call_size;
    uint8_t reach_back; // of the short jump, from the start of the call
    uint8_t reach_ahead;
};

extern const struct survey_limits survey_limits;

enum { SURVEY_MARGIN = 128 };

// The first position from `from` on that may well be a call instruction, or `size`. It looks at
// SURVEY_MARGIN bytes on either side of the `size` bytes.
size_t survey_next_candidate(const uint8_t *bytes, size_t from, size_t size);

struct surveyed_call {
    uint64_t address;
    struct patch_site site;
    bool divertible; // `site` is complete
    bool bypassed;   // a branch may pass over the earlier instruction that `site` replaces
};

// Room for a long jump that no path through the program will run.
struct jump_slot {
    uint64_t offset;
    uint8_t original[PATCH_JUMP_SIZE];
    bool taken;
};

struct survey {
    struct surveyed_call *calls;
    size_t call_count;
    struct jump_slot *slots;
    size_t slot_count;
};

// Adds the function's calls, in order, as far as its `address`, and the slots that come to light.
void survey_calls(struct survey *survey, struct elf_file *file, const struct function *function);
// Adds all of the function's slots.
void survey_slots(struct survey *survey, struct elf_file *file, const struct function *function);
