// Finds sites in this program's own code, in the C library, and in damaged copies of both.
#include "base/alloc.h"
#include "tracer/patch/sites.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

enum { NO_SITE = -1, PAGE = 4096 };

// `call` and `jump` count from their own addresses.
struct shape {
    char name[48];
    int32_t call, jump, form, number;
};

extern const struct shape shapes[], shapes_end[];

// In each shape, 1 labels the call and 2 the place for the jump. Nothing else is within reach.
__asm__(".macro begin cfi=1\n"
        "  .text; .p2align 9; .cfi_startproc; .fill 256, 1, 0xfc; .cfi_endproc\n"
        "  .if \\cfi; .cfi_startproc; .endif\n"
        ".endm\n"
        ".macro end name, form=-1, number=-1, cfi=1\n"
        "  .if \\cfi; .cfi_endproc; .endif\n"
        "  .cfi_startproc; .fill 160, 1, 0xfc; .cfi_endproc\n"
        "  .section .rodata.shapes; 9: .asciz \"\\name\"; .fill 48 - (. - 9b), 1, 0\n"
        "  .long 1b - ., 2b - ., \\form, \\number\n"
        ".endm\n"
        ".macro nop7; .byte 0x0f, 0x1f, 0x80, 0, 0, 0, 0; .endm\n"
        ".macro nop8; .byte 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0; .endm\n"
        ".pushsection .rodata.shapes, \"a\"; .p2align 2; shapes:\n"

        "begin; mov $39, %eax; 1: syscall; cld; ret; 2: nop7; end padding, 0, 39\n"
        "begin; xor %eax, %eax; 1: syscall; ret; 2: .fill 11, 1, 0xcc; end traps, 0, 0\n"
        "begin; syscall; 1: syscall; ret; .fill 5, 1, 0xcc; 2: .fill 6, 1, 0xcc; end shared, 0\n"
        "begin; 2: mov $15, %edx; mov %edx, %eax; 1: syscall; ret; end copied_number, 1, 15\n"
        "begin; mov %edi, %eax; 2: mov $110, %r8d; 1: syscall; ret; end prefixed_mov, 1\n"
        "begin; mov %edi, %eax; 2: movl $110, -0x48(%rdx); 1: syscall; ret; end store, 1\n"
        "begin; 2: mov $1, %eax; mov (%rdi), %edi; 1: syscall; ret; end load, 1, 1\n"
        "begin; mov $1, %eax; 2: lea 0(%rip), %rdi; 1: syscall; ret; end rip_relative, 1, 1\n"
        "begin; mov $1, %eax; lea 0(%eip), %rdi; 2: 1: syscall; ret; end eip_relative\n"
        "begin; mov $1, %eax; mov %edi, %fs; 2: 1: syscall; ret; end segment\n"
        "begin; mov $1, %eax; jz 3f; 2: 1: syscall; 3: ret; end branch_before_call\n"
        "begin; .byte 0x48, 0xb8, 0, 0xb8, 39, 0, 0, 0; 2: 1: syscall; ret; nop7; nop7; nop7\n"
        "  end inside_an_immediate\n"
        "begin; ret; 2: 1: .byte 0x0f, 0x05; ret; .fill 12, 1, 0xcc; end data_after_return\n"
        "begin; .fill 7, 1, 0xfc; 2: 1: syscall; nop7; ret; end falls_into_nop\n"
        "begin; .fill 6, 1, 0xfc; 1: syscall; .byte 0x0f, 0x1f, 0x84; 2: .fill 5, 1, 0; ret\n"
        "  end stays_a_nop, 0\n"
        "begin; jz 2f; 1: syscall; .fill 4, 1, 0xfc; ret; 2: nop7; ret; end branch_into_nop\n"
        "begin; 1: syscall; .fill 6, 1, 0xfc; ret; 2: nop7; .fill 140, 1, 0xfc; jmp 2b\n"
        "  end far_branch_into_nop\n"
        "begin; 1: syscall; .fill 5, 1, 0xfc; jmp *%rdx; 2: nop7; ret; end jump_table\n"
        "begin; .cfi_personality 0x1b, shapes; .cfi_lsda 0x1b, shapes\n"
        "  1: syscall; .fill 6, 1, 0xfc; ret; 2: nop7; ret; end landing_pad\n"
        "begin; 1: syscall; .fill 6, 1, 0xfc; ret; 2: nopl 0x53053053(%rip); end rseq_signature\n"
        "begin; 1: syscall; ret; 2: .fill 13, 1, 0x90; end room_before_an_entry\n"
        "begin; 2: nop8; 1: syscall; ret; end patchable_entry\n"
        "begin; .cfi_signal_frame; 2: mov $15, %eax; 1: syscall; ret; end signal_trampoline\n"
        "begin; jmp 3f + 1; 3: .byte 0x3c; 2: mov $39, %eax; 1: syscall; ret; end out_of_step\n"
        "begin 0; label: 2: mov $39, %eax; 1: syscall; ret; end only_a_label, 1, 39, 0\n"
        "begin 0; ret; 2: mov $39, %eax; 1: syscall; ret; end no_symbol, 1, 39, 0\n"
        "begin 0; ret; 2: mov $39, %eax; 1: syscall; .long 0; end amid_data, cfi=0\n"
        "begin 0; .type table, @object; table: 2: mov $39, %eax; 1: syscall; ret\n"
        "  .size table, . - table; end data_symbol, cfi=0\n"

        "shapes_end: .popsection\n");

static struct patch_sites sites_in(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    assert_true(fd >= 0);
    return patch_find_sites(fd, 0, UINT64_MAX);
}

static int own_file_offset(struct dl_phdr_info *info, size_t, void *place) {
    uint64_t *address = place;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
            *address += segment->p_offset - segment->p_vaddr - info->dlpi_addr;
    }
    return 1;
}

static uint64_t offset_of(const int32_t *place) {
    uint64_t address = (uintptr_t)place + (uint64_t)*place;
    dl_iterate_phdr(own_file_offset, &address);
    return address;
}

static const struct patch_site *site_at(struct patch_sites sites, uint64_t offset) {
    for (size_t i = 0; i < sites.count; i++)
        if (sites.items[i].call_offset == offset)
            return &sites.items[i];
    return nullptr;
}

static void each_shape_gets_its_form(void **) {
    struct patch_sites sites = sites_in("/proc/self/exe");
    size_t wrong = 0;
    for (const struct shape *shape = shapes; shape < shapes_end; shape++) {
        const struct patch_site *site = site_at(sites, offset_of(&shape->call));
        bool right = site ? (int)site->form == shape->form && site->number == shape->number &&
                                site->jump_offset == offset_of(&shape->jump)
                          : shape->form == NO_SITE;
        if (!right) {
            print_error("%s: form %d\n", shape->name, site ? (int)site->form : NO_SITE);
            wrong++;
        }
    }
    free(sites.items);
    assert_int_equal(wrong, 0);
}

struct image {
    uint8_t *bytes;
    size_t size;
};

static struct image load(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    assert_int_equal(fstat(fd, &status), 0);
    struct image image = {xcalloc((size_t)status.st_size, 1), (size_t)status.st_size};
    assert_int_equal(read(fd, image.bytes, image.size), image.size);
    return image;
}

static void claim(bool *used, uint64_t offset, size_t size) {
    for (size_t i = 0; i < size; i++) {
        assert_false(used[offset + i]);
        used[offset + i] = true;
    }
}

// Checks what holds for any file, and returns how many sites it has.
static size_t count_sound_sites(struct image image) {
    AUTO_CLOSE int fd = memfd_create("image", MFD_CLOEXEC);
    assert_int_equal(write(fd, image.bytes, image.size), image.size);
    struct patch_sites sites = patch_find_sites(fd, 0, UINT64_MAX);
    AUTO_FREE bool *used = xcalloc(image.size + 1, sizeof(bool));
    for (size_t i = 0; i < sites.count; i++) {
        const struct patch_site *site = &sites.items[i];
        uint64_t call = site->call_offset;
        uint64_t jump = site->jump_offset;
        uint64_t end = MAX(call + 2, jump + PATCH_JUMP_SIZE);
        assert_true(end <= image.size && MIN(call, jump) / PAGE == (end - 1) / PAGE);
        assert_true(i == 0 || site[-1].call_offset < call);
        assert_memory_equal(image.bytes + call, "\x0f\x05", 2);
        assert_memory_equal(image.bytes + jump, site->original, PATCH_JUMP_SIZE);
        claim(used, call, 2);
        if (site->form == PATCH_THROUGH_PADDING) {
            assert_in_range(jump + 128 - (call + 2), 0, 255);
            claim(used, jump, PATCH_JUMP_SIZE);
        } else {
            assert_int_equal(jump + site->moved_size, call);
            assert_memory_equal(image.bytes + jump, site->moved, site->moved_size);
            claim(used, jump, site->moved_size);
        }
    }
    free(sites.items);
    return sites.count;
}

static const char *library_of(const char *symbol) {
    Dl_info info;
    assert_true(dladdr(dlsym(RTLD_DEFAULT, symbol), &info));
    return info.dli_fname;
}

// The library's code has the same addresses as offsets.
static void c_library_agrees_with_objdump(void **) {
    const char *path = library_of("gnu_get_libc_version");
    struct patch_sites sites = sites_in(path);
    AUTO_FREE char *command =
        xasprintf("objdump -d --no-show-raw-insn '%s' | grep ':.syscall'", path);
    FILE *listing = popen(command, "r"); // NOLINT(bugprone-command-processor)
    assert_non_null(listing);
    size_t listed = 0;
    size_t found = 0;
    for (char line[128]; fgets(line, sizeof line, listing); listed++)
        found += site_at(sites, strtoull(line, nullptr, 16)) != nullptr;
    assert_int_equal(pclose(listing), 0);
    assert_int_equal(found, sites.count);
    assert_true(found * 100 >= listed * 97);
    free(sites.items);

    struct image image = load(path);
    assert_int_equal(count_sound_sites(image), found);
    free(image.bytes);
}

static void a_page_alone_gives_the_same_calls(void **) {
    const char *path = library_of("getppid");
    struct patch_sites whole = sites_in(path);
    int fd = open(path, O_RDONLY);
    size_t found = 0;
    for (size_t i = 0; i < whole.count;) {
        uint64_t page = whole.items[i].call_offset / 4096;
        struct patch_sites part = patch_find_sites(fd, page * PAGE, (page + 1) * PAGE);
        for (size_t j = 0; j < part.count; j++)
            assert_int_equal(part.items[j].call_offset / 4096, page);
        for (; i < whole.count && whole.items[i].call_offset / 4096 == page; i++)
            found += site_at(part, whole.items[i].call_offset) != nullptr;
        free(part.items);
    }
    assert_true(whole.count > 400);
    assert_int_equal(found, whole.count);
    free(whole.items);
    close(fd);
}

static void text_relocations_rule_a_file_out(void **) {
    struct image image = load(library_of("_r_debug"));
    assert_true(count_sound_sites(image) > 0);
    const Elf64_Ehdr *header = (const void *)image.bytes;
    const Elf64_Phdr *segment = (const void *)(image.bytes + header->e_phoff);
    while (segment->p_type != PT_DYNAMIC)
        segment++;
    Elf64_Dyn *first = (void *)(image.bytes + segment->p_offset);
    *first = (Elf64_Dyn){.d_tag = DT_TEXTREL};
    assert_int_equal(count_sound_sites(image), 0);
    *first = (Elf64_Dyn){.d_tag = DT_FLAGS, .d_un.d_val = DF_TEXTREL};
    assert_int_equal(count_sound_sites(image), 0);
    free(image.bytes);
}

static void damaged_files_give_only_sound_sites(void **) {
    struct image original = load(library_of("_r_debug"));
    AUTO_FREE uint8_t *bytes = xcalloc(original.size, 1);
    unsigned short seed[3] = {1, 2, 3};
    size_t total = 0;
    for (unsigned round = 0; round < 600; round++) {
        struct image image = {memcpy(bytes, original.bytes, original.size), original.size};
        // The program headers, the section headers, then anywhere.
        const size_t starts[] = {0, image.size - 2048, 0};
        const size_t sizes[] = {1024, 2048, image.size};
        size_t part = round % COUNT_OF(starts);
        for (size_t n = sizes[part] / 256; n > 0; n--)
            bytes[starts[part] + (size_t)nrand48(seed) % sizes[part]] = (uint8_t)nrand48(seed);
        if (round % 10 == 0)
            image.size = round == 0 ? 0 : (size_t)nrand48(seed) % image.size;
        total += count_sound_sites(image);
    }
    assert_true(total > 0);
    free(original.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_gets_its_form),
        cmocka_unit_test(c_library_agrees_with_objdump),
        cmocka_unit_test(a_page_alone_gives_the_same_calls),
        cmocka_unit_test(text_relocations_rule_a_file_out),
        cmocka_unit_test(damaged_files_give_only_sound_sites),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
