#include "tracer/stack/debug_file.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "tracer/maps.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <stdlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

struct search {
    pid_t tid;
    const void *build_id;
    ssize_t build_id_size; // if not positive, the checksum decides
    GElf_Word checksum;
    struct image *found;
    char *found_path;
};

static bool is_wanted(const struct search *search, const struct image *image) {
    if (search->build_id_size <= 0)
        return libdeflate_crc32(0, image->memory, image->size) == search->checksum;
    // A link often has the name of the stripped file itself, whose build ID is the same.
    GElf_Shdr header;
    const void *id;
    return !image_find_section(image, ".gnu_debuglink", &header) &&
           dwelf_elf_gnu_build_id(image->elf, &id) == search->build_id_size &&
           memcmp(id, search->build_id, (size_t)search->build_id_size) == 0;
}

static void try_file(struct search *search, const char *path) {
    if (search->found)
        return;
    AUTO_CLOSE int fd = open_regular_file(path);
    struct image *image = fd < 0 ? nullptr : image_map(fd);
    if (image && is_wanted(search, image)) {
        search->found = image;
        search->found_path = xstrdup(path);
    } else {
        image_free(image);
    }
}

// Frees `path`.
static void try_both_roots(struct search *search, char *path) {
    AUTO_FREE char *in_task = xasprintf("/proc/%d/root%s", search->tid, path);
    try_file(search, path);
    try_file(search, in_task);
    free(path);
}

static void try_build_id(struct search *search) {
    if (search->build_id_size < 2 || search->build_id_size > NAME_MAX)
        return;
    AUTO_BUFFER struct buffer name = {};
    for (ssize_t i = 0; i < search->build_id_size; i++)
        buffer_printf(&name, "%s%02x", i == 1 ? "/" : "", ((const uint8_t *)search->build_id)[i]);
    try_both_roots(search, xasprintf(DEBUG_ROOT "/.build-id/%s.debug", buffer_text(&name)));
}

static void try_beside(struct search *search, const char *prefix, const char *path,
                       const char *subfolder, const char *name) {
    const char *slash = strrchr(path, '/');
    if (slash)
        try_both_roots(
            search, xasprintf("%s%.*s/%s%s", prefix, (int)(slash - path), path, subfolder, name));
}

struct image *debug_file_find(const struct image *image, const char *path, pid_t tid,
                              char **found_path) {
    struct search search = {.tid = tid};
    search.build_id_size = dwelf_elf_gnu_build_id(image->elf, &search.build_id);
    try_build_id(&search);
    const char *link =
        search.found ? nullptr : dwelf_elf_gnu_debuglink(image->elf, &search.checksum);
    if (link) {
        try_beside(&search, "", path, "", link);
        try_beside(&search, "", path, ".debug/", link);
        try_beside(&search, DEBUG_ROOT, path, "", link);
    }
    *found_path = search.found_path;
    return search.found;
}

struct image *debug_file_find_shared(Dwarf *dwarf, const char *path, pid_t tid) {
    struct search search = {.tid = tid};
    const char *link;
    search.build_id_size = dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &search.build_id);
    if (search.build_id_size <= 0)
        return nullptr;
    try_build_id(&search);
    if (link[0] == '/')
        try_both_roots(&search, xstrdup(link));
    else
        try_beside(&search, "", path, "", link);
    free(search.found_path);
    return search.found;
}
