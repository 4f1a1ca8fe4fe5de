// The function symbols of one file.
#pragma once

#include "tracer/stack/image.h"
#include "tracer/stack/ranges.h"

struct symbols {
    Elf *elf;
    Elf_Data *table;
    size_t names; // index of the string section
    struct ranges ranges;
};

struct symbol {
    const char *name; // null outside any symbol
    uint64_t start, end;
};

// Takes the table of `type`, SHT_SYMTAB or SHT_DYNSYM. False if `image` is null or has none.
bool symbols_load(struct symbols *symbols, const struct image *image, uint32_t type);
void symbols_free(struct symbols *symbols);
struct symbol symbols_find(const struct symbols *symbols, uint64_t address);

// A new string with the name as the source has it: demangled, and without a symbol version.
char *readable_name(const char *name);
