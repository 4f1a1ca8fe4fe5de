// Finds the function around an address, from unwind tables, Go's function table and symbols.
#pragma once

#include "tracer/patch/elf_file.h"

enum function_kind {
    FUNCTION_PLAIN,
    FUNCTION_WITH_LANDING_PADS, // or with no unwind entry to say that it has none
    FUNCTION_LABEL,             // code or data may follow
    FUNCTION_OFF_LIMITS,        // data, or a signal trampoline, which unwinders know by its bytes
};

// start <= address < next, all in one code range. Nothing is known of the bytes from `end` to
// `next`, and the address may lie among them.
struct function {
    uint64_t address;
    uint64_t start;
    uint64_t end;
    uint64_t next;
    enum function_kind kind;
};

// Fills in the rest from each `address`. The addresses ascend, and lie in the file's code.
void functions_locate(struct elf_file *file, struct function *functions, size_t count);
