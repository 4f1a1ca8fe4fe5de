// Reads an untrusted ELF file in bounded memory. It is never mapped, since a mapped file that
// shrinks raises SIGBUS.
#pragma once

#include "base/common.h"

#include <elf.h>

struct code_range {
    uint64_t address;
    uint64_t offset;
    uint64_t size;
};

struct elf_file {
    int fd;
    uint64_t size;
    Elf64_Ehdr header;
    Elf64_Phdr *segments;
    Elf64_Shdr *sections;
    size_t section_count;
    // Read-only code, ascending and disjoint. Without sections these are whole segments, which may
    // hold data too.
    struct code_range *code;
    size_t code_count;
    struct elf_block *cache;
};

// False unless it is a 64-bit program or library for `machine` whose code the loader leaves as it
// is. Close it either way.
bool elf_file_open(struct elf_file *file, int fd, uint16_t machine);
void elf_file_close(struct elf_file *file);

// False unless all of it was read.
bool elf_file_read(struct elf_file *file, uint64_t offset, void *into, size_t size);
#define ELF_FILE_READ(file, offset, object) elf_file_read(file, offset, &(object), sizeof(object))

// UINT64_MAX, where no read succeeds, if nothing is loaded at the address.
uint64_t elf_file_offset(const struct elf_file *file, uint64_t address);

// These return null if there is none.
const Elf64_Phdr *elf_file_segment(const struct elf_file *file, uint32_t type);
const Elf64_Shdr *elf_file_section(struct elf_file *file, const char *name);
const struct code_range *elf_file_code_at(const struct elf_file *file, uint64_t address);
