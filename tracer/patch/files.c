#include "tracer/patch/files.h"

#include "base/alloc.h"

static struct file_version version_of(const struct stat *status) {
    return (struct file_version){status->st_dev, status->st_ino, (uint64_t)status->st_size,
                                 status->st_ctim};
}

struct code_file *code_file_get(struct fast_path *fast, const struct stat *status) {
    const struct file_version version = version_of(status);
    struct code_file *file;
    HASH_FIND(hh, fast->files, &version, sizeof version, file);
    if (!file) {
        file = NEW(struct code_file);
        file->version = version;
        HASH_ADD(hh, fast->files, version, sizeof version, file);
    }
    return file;
}

void code_file_analyse(struct code_file *file, int fd) {
    struct stat status;
    if (file->analysed || fstat(fd, &status))
        return;
    const struct file_version version = version_of(&status);
    if (memcmp(&version, &file->version, sizeof version) != 0)
        return;
    file->analysed = true;
    file->sites = patch_find_sites(fd);
    file->used = xcalloc(file->sites.count, sizeof *file->used);
}

static int compare_offset(const void *offset, const void *site) {
    uint64_t left = *(const uint64_t *)offset;
    uint64_t right = ((const struct patch_site *)site)->call_offset;
    return (left > right) - (left < right);
}

bool code_file_mark_used(struct code_file *file, uint64_t call_offset) {
    if (!file->sites.count)
        return false;
    const struct patch_site *site =
        bsearch(&call_offset, file->sites.items, file->sites.count, sizeof *site, compare_offset);
    if (site)
        file->used[site - file->sites.items] = true;
    return site;
}

void code_files_free(struct fast_path *fast) {
    struct code_file *file = fast->files;
    HASH_CLEAR(hh, fast->files);
    while (file) {
        struct code_file *next = file->hh.next;
        free(file->sites.items);
        free(file->used);
        free(file);
        file = next;
    }
}
