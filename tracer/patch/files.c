#include "tracer/patch/files.h"

#include "base/alloc.h"

static struct file_version version_of(const struct stat *status) {
    return (struct file_version){status->st_dev, status->st_ino, (uint64_t)status->st_size,
                                 status->st_ctim};
}

struct code_file *code_file_of_mapping(struct fast_path *fast, pid_t tid,
                                       const struct mapping *mapping, int *fd) {
    bool patchable = mapping->inode && mapping->executable && mapping->readable &&
                     !mapping->writable && !mapping->shared;
    *fd = patchable ? mapping_open(tid, mapping) : -1;
    struct stat status;
    return *fd >= 0 && fstat(*fd, &status) == 0 ? code_file_get(fast, &status) : nullptr;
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

static struct code_page *find_page(const struct code_file *file, uint64_t offset) {
    for (size_t i = 0; i < file->page_count; i++)
        if (file->pages[i].offset == page_of(offset))
            return &file->pages[i];
    return nullptr;
}

bool code_file_knows(const struct code_file *file, uint64_t offset) {
    return offset < file->known_below || file->known_below == WHOLE_FILE || find_page(file, offset);
}

static void add_page(struct code_file *file, uint64_t offset, struct patch_sites sites) {
    APPEND(file->pages, file->page_count,
           (struct code_page){page_of(offset), sites, xcalloc(sites.count, sizeof(bool))});
    file->has_sites |= sites.count != 0;
}

// A page that is known keeps its sites, since some may have been patched.
static void analyse_up_to(struct code_file *file, int fd, uint64_t end) {
    struct patch_sites all = patch_find_sites(fd, file->known_below, end);
    for (size_t i = 0; i < all.count;) {
        uint64_t offset = page_of(all.items[i].call_offset);
        struct patch_sites sites = {};
        for (; i < all.count && page_of(all.items[i].call_offset) == offset; i++)
            APPEND(sites.items, sites.count, all.items[i]);
        if (find_page(file, offset))
            free(sites.items);
        else
            add_page(file, offset, sites);
    }
    free(all.items);
    file->known_below = end < file->version.size ? end : WHOLE_FILE;
}

static bool is_this_version(const struct code_file *file, int fd) {
    struct stat status;
    if (fstat(fd, &status))
        return false;
    const struct file_version version = version_of(&status);
    return memcmp(&version, &file->version, sizeof version) == 0;
}

void code_file_analyse(struct code_file *file, int fd, uint64_t offset) {
    if (code_file_knows(file, offset) || !is_this_version(file, fd))
        return;
    if (offset == WHOLE_FILE)
        analyse_up_to(file, fd, WHOLE_FILE);
    else
        add_page(file, offset,
                 patch_find_sites(fd, page_of(offset), page_of(offset) + RECORDER_PAGE));
}

bool code_file_analyse_more(struct code_file *file, int fd) {
    // A step takes about 0.3 ms in glibc. Larger files have far fewer sites to the page.
    enum { SMALLEST_STEP = 128 * 1024, MOST_STEPS = 32 };
    if (code_file_knows(file, WHOLE_FILE) || !is_this_version(file, fd))
        return false;
    analyse_up_to(file, fd,
                  file->known_below + MAX(page_of(file->version.size / MOST_STEPS), SMALLEST_STEP));
    return true;
}

bool code_file_mark_used(struct code_file *file, uint64_t call_offset) {
    struct code_page *page = find_page(file, call_offset);
    for (size_t i = 0; page && i < page->sites.count; i++)
        if (page->sites.items[i].call_offset == call_offset)
            return page->used[i] = true;
    return false;
}

void code_files_free(struct fast_path *fast) {
    struct code_file *file = fast->files;
    HASH_CLEAR(hh, fast->files);
    while (file) {
        struct code_file *next = file->hh.next;
        for (size_t i = 0; i < file->page_count; i++) {
            free(file->pages[i].sites.items);
            free(file->pages[i].used);
        }
        free(file->pages);
        free(file);
        file = next;
    }
}
