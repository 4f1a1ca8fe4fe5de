#include "tracer/patch/elf_file.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 4096, BLOCK_COUNT = 16, LARGEST_CACHED_READ = 1024 };

// Blocks overlap, so that a small read never needs two.
struct elf_block {
    uint64_t offset;
    size_t length;
    uint8_t bytes[BLOCK_SIZE + LARGEST_CACHED_READ];
};

static bool lies_within(uint64_t start, uint64_t size, uint64_t outer_start, uint64_t outer_size) {
    return start >= outer_start && size <= outer_size && start - outer_start <= outer_size - size;
}

bool elf_file_read(struct elf_file *file, uint64_t offset, void *into, size_t size) {
    if (!lies_within(offset, size, 0, file->size))
        return false;
    if (size > LARGEST_CACHED_READ)
        return pread(file->fd, into, size, (off_t)offset) == (ssize_t)size;

    struct elf_block *block = &file->cache[offset / BLOCK_SIZE % BLOCK_COUNT];
    size_t skip = offset % BLOCK_SIZE;
    if (block->offset != offset - skip) {
        block->offset = offset - skip;
        ssize_t length = pread(file->fd, block->bytes, sizeof block->bytes, (off_t)block->offset);
        block->length = (size_t)MAX(length, 0);
    }
    if (skip + size > block->length)
        return false;
    memcpy(into, block->bytes + skip, size);
    return true;
}

static const Elf64_Phdr *segment_holding(const struct elf_file *file, uint64_t address,
                                         uint64_t size) {
    for (size_t i = 0; i < file->header.e_phnum; i++) {
        const Elf64_Phdr *segment = &file->segments[i];
        if (segment->p_type == PT_LOAD &&
            lies_within(address, size, segment->p_vaddr, segment->p_filesz))
            return segment;
    }
    return nullptr;
}

uint64_t elf_file_offset(const struct elf_file *file, uint64_t address) {
    const Elf64_Phdr *segment = segment_holding(file, address, 1);
    return segment ? address - segment->p_vaddr + segment->p_offset : UINT64_MAX;
}

const Elf64_Phdr *elf_file_segment(const struct elf_file *file, uint32_t type) {
    for (size_t i = 0; i < file->header.e_phnum; i++)
        if (file->segments[i].p_type == type)
            return &file->segments[i];
    return nullptr;
}

const Elf64_Shdr *elf_file_section(struct elf_file *file, const char *name) {
    char found[32];
    size_t size = strlen(name) + 1;
    if (file->header.e_shstrndx >= file->section_count || size > sizeof found)
        return nullptr;
    uint64_t names = file->sections[file->header.e_shstrndx].sh_offset;
    for (size_t i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *section = &file->sections[i];
        if (section->sh_type != SHT_NOBITS &&
            elf_file_read(file, names + section->sh_name, found, size) &&
            memcmp(found, name, size) == 0)
            return section;
    }
    return nullptr;
}

const struct code_range *elf_file_code_at(const struct elf_file *file, uint64_t address) {
    for (size_t i = 0; i < file->code_count; i++)
        if (address - file->code[i].address < file->code[i].size)
            return &file->code[i];
    return nullptr;
}

static bool may_relocate_code(struct elf_file *file) {
    const Elf64_Phdr *dynamic = elf_file_segment(file, PT_DYNAMIC);
    for (uint64_t at = 0; dynamic && at < dynamic->p_filesz; at += sizeof(Elf64_Dyn)) {
        Elf64_Dyn entry;
        if (!ELF_FILE_READ(file, dynamic->p_offset + at, entry) || entry.d_tag == DT_TEXTREL ||
            (entry.d_tag == DT_FLAGS && (entry.d_un.d_val & DF_TEXTREL)))
            return true;
        if (entry.d_tag == DT_NULL)
            break;
    }
    return false;
}

static void add_code(struct elf_file *file, struct code_range range) {
    const Elf64_Phdr *segment = segment_holding(file, range.address, range.size);
    if (!segment || (segment->p_flags & (PF_W | PF_X)) != PF_X || range.size == 0 ||
        range.address > INT64_MAX || !lies_within(range.offset, range.size, 0, file->size) ||
        range.offset - segment->p_offset != range.address - segment->p_vaddr)
        return;
    if (file->code_count > 0) {
        const struct code_range *last = &file->code[file->code_count - 1];
        if (range.address < last->address + last->size || range.offset < last->offset + last->size)
            return;
    }
    APPEND(file->code, file->code_count, range);
}

static void list_code(struct elf_file *file) {
    for (size_t i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *section = &file->sections[i];
        if (section->sh_type == SHT_PROGBITS && (section->sh_flags & SHF_EXECINSTR))
            add_code(file,
                     (struct code_range){section->sh_addr, section->sh_offset, section->sh_size});
    }
    for (size_t i = 0; file->section_count == 0 && i < file->header.e_phnum; i++) {
        const Elf64_Phdr *segment = &file->segments[i];
        if (segment->p_type == PT_LOAD)
            add_code(file,
                     (struct code_range){segment->p_vaddr, segment->p_offset, segment->p_filesz});
    }
}

bool elf_file_open(struct elf_file *file, int fd, uint16_t machine) {
    *file = (struct elf_file){.fd = fd};
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    file->size = (uint64_t)status.st_size;
    file->cache = xreallocarray(nullptr, BLOCK_COUNT, sizeof *file->cache);
    for (size_t i = 0; i < BLOCK_COUNT; i++)
        file->cache[i].offset = UINT64_MAX;

    const Elf64_Ehdr *header = &file->header;
    if (!ELF_FILE_READ(file, 0, file->header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != machine ||
        (header->e_type != ET_EXEC && header->e_type != ET_DYN) ||
        header->e_phentsize != sizeof(Elf64_Phdr))
        return false;
    file->segments = xcalloc(header->e_phnum + 1U, sizeof(Elf64_Phdr));
    if (!elf_file_read(file, header->e_phoff, file->segments, header->e_phnum * sizeof(Elf64_Phdr)))
        return false;
    file->sections = xcalloc(header->e_shnum + 1U, sizeof(Elf64_Shdr));
    if (header->e_shentsize == sizeof(Elf64_Shdr) &&
        elf_file_read(file, header->e_shoff, file->sections, header->e_shnum * sizeof(Elf64_Shdr)))
        file->section_count = header->e_shnum;
    list_code(file);
    return !may_relocate_code(file);
}

void elf_file_close(struct elf_file *file) {
    free(file->segments);
    free(file->sections);
    free(file->code);
    free(file->cache);
}
