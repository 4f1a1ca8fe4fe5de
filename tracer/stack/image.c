#include "tracer/stack/image.h"

#include "base/alloc.h"

#include <libdeflate.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utlist.h>

static struct image *images;
static struct sigaction outer_bus_action;
static uintptr_t page_size;

// Anyone may truncate a mapped file. What was cut off then reads as zeros.
static void on_bus_error(int number, siginfo_t *info, void *) {
    char *address = info->si_addr;
    for (const struct image *image = images; image && info->si_code > 0; image = image->next)
        if (address >= image->memory && address < image->memory + image->size &&
            mmap(address - (uintptr_t)address % page_size, page_size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
            return;
    sigaction(number, &outer_bus_action, nullptr);
    (void)raise(number);
}

static void survive_truncation(void) {
    page_size = (uintptr_t)getpagesize();
    struct sigaction guard = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO}, outer;
    if (sigaction(SIGBUS, &guard, &outer) == 0 && outer.sa_sigaction != on_bus_error)
        outer_bus_action = outer;
    sigaddset(&guard.sa_mask, SIGBUS);
    sigprocmask(SIG_UNBLOCK, &guard.sa_mask, nullptr);
}

static struct image *adopt(char *memory, size_t size) {
    struct image *image = NEW(struct image);
    image->memory = memory;
    image->size = size;
    LL_PREPEND(images, image);
    elf_version(EV_CURRENT);
    image->elf = elf_memory(memory, size);
    if (elf_kind(image->elf) != ELF_K_ELF) {
        image_free(image);
        return nullptr;
    }
    image->word_size = gelf_getclass(image->elf) == ELFCLASS32 ? 4 : 8;
    return image;
}

struct image *image_map(int fd) {
    struct stat status;
    if (fstat(fd, &status) < 0)
        return nullptr;
    survive_truncation();
    size_t size = (size_t)status.st_size;
    char *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
    return memory == MAP_FAILED ? nullptr : adopt(memory, size);
}

struct image *image_copy(struct bytes contents) {
    char *memory =
        mmap(nullptr, contents.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return nullptr;
    return adopt(memcpy(memory, contents.data, contents.size), contents.size);
}

void image_free(struct image *image) {
    if (!image)
        return;
    elf_end(image->elf);
    LL_DELETE(images, image);
    munmap(image->memory, image->size);
    for (size_t i = 0; i < image->inflated_count; i++)
        munmap((void *)image->inflated[i].data, image->inflated[i].size);
    free(image->inflated);
    free(image);
}

static bool next_segment(const struct image *image, uint32_t type, int *index, GElf_Phdr *segment) {
    while (gelf_getphdr(image->elf, (*index)++, segment))
        if (segment->p_type == type)
            return true;
    return false;
}

bool image_find_segment(const struct image *image, uint32_t type, GElf_Phdr *segment) {
    int index = 0;
    return next_segment(image, type, &index, segment);
}

bool image_address_at(const struct image *image, uint64_t file_offset, uint64_t *address) {
    GElf_Phdr segment;
    for (int index = 0; next_segment(image, PT_LOAD, &index, &segment);)
        if (file_offset - segment.p_offset < segment.p_filesz) {
            *address = file_offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    return false;
}

struct bytes image_bytes_at(const struct image *image, uint64_t address) {
    GElf_Phdr segment;
    for (int index = 0; next_segment(image, PT_LOAD, &index, &segment);) {
        uint64_t into = address - segment.p_vaddr, offset = segment.p_offset + into;
        if (into < segment.p_filesz && offset < image->size)
            return (struct bytes){(const uint8_t *)image->memory + offset,
                                  MIN(segment.p_filesz - into, image->size - offset)};
    }
    return (struct bytes){};
}

Elf_Scn *image_find_section(const struct image *image, const char *name, GElf_Shdr *header) {
    size_t names;
    if (elf_getshdrstrndx(image->elf, &names) != 0)
        return nullptr;
    for (Elf_Scn *section = nullptr; (section = elf_nextscn(image->elf, section));) {
        if (!gelf_getshdr(section, header) || header->sh_type == SHT_NOBITS)
            continue;
        const char *found = elf_strptr(image->elf, names, header->sh_name);
        if (found && strcmp(found, name) == 0)
            return section;
    }
    return nullptr;
}

static void inflate_section(struct image *image, Elf_Scn *section,
                            struct libdeflate_decompressor *decompressor) {
    enum { MAX_RATIO = 1032 }; // of the format
    GElf_Shdr header;
    GElf_Chdr compression;
    if (!gelf_getshdr(section, &header) || !gelf_getchdr(section, &compression) ||
        compression.ch_type != ELFCOMPRESS_ZLIB || compression.ch_size / MAX_RATIO > header.sh_size)
        return;
    Elf_Data *data = elf_getdata(section, nullptr), *raw = elf_rawdata(section, nullptr);
    size_t size = compression.ch_size, skipped = gelf_fsize(image->elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!data || !raw)
        return;
    void *plain = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (plain == MAP_FAILED)
        return;
    APPEND(image->inflated, image->inflated_count, (struct bytes){plain, size});
    madvise(plain, size, MADV_HUGEPAGE); // or page faults take as long as the inflating
    if (libdeflate_zlib_decompress(decompressor, (char *)raw->d_buf + skipped,
                                   raw->d_size - skipped, plain, size,
                                   nullptr) != LIBDEFLATE_SUCCESS)
        return;
    data->d_buf = raw->d_buf = plain;
    data->d_size = raw->d_size = header.sh_size = size;
    data->d_type = ELF_T_BYTE;
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    gelf_update_shdr(section, &header);
}

void image_inflate(struct image *image) {
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    for (Elf_Scn *section = nullptr; decompressor && (section = elf_nextscn(image->elf, section));)
        inflate_section(image, section, decompressor);
    libdeflate_free_decompressor(decompressor);
}
