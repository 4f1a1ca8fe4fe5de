// An ELF file in the tracer's memory. It holds no descriptor, and its contents are untrusted.
#pragma once

#include "base/common.h"

#include <gelf.h>

struct bytes {
    const uint8_t *data;
    size_t size;
};

struct image {
    Elf *elf;
    char *memory; // private and writable
    size_t size;
    uint8_t word_size;
    struct bytes *inflated; // the sections that image_inflate expanded
    size_t inflated_count;
    struct image *next;
};

// These give null for anything but an ELF file.
struct image *image_map(int fd);
struct image *image_copy(struct bytes contents);
void image_free(struct image *image);

// Addresses here are the ones that the file was linked for.
bool image_address_at(const struct image *image, uint64_t file_offset, uint64_t *address);
// From `address` to the end of its segment; empty if it is in none.
struct bytes image_bytes_at(const struct image *image, uint64_t address);
bool image_find_segment(const struct image *image, uint32_t type, GElf_Phdr *segment);
// Null unless the section has contents in this file.
Elf_Scn *image_find_section(const struct image *image, const char *name, GElf_Shdr *header);
// Expands the compressed sections, several times faster than libelf would. Any that it cannot
// expand are left to libelf.
void image_inflate(struct image *image);
