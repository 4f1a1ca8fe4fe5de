#include "tracer/stack/catalog.h"

#include "base/alloc.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <utlist.h>

enum { MAX_IDLE = 32, MAX_VDSO_SIZE = 1 << 20 };

struct catalog_entry {
    struct object object;
    char *key;
    struct stat status; // zero unless the file has been opened
    size_t users;
    struct catalog_entry *older;       // in `all`
    struct catalog_entry *prev, *next; // in `idle`
    UT_hash_handle hh;
};

static struct catalog_entry *entry_of(struct object *object) {
    return CONTAINER_OF(object, struct catalog_entry, object);
}

static bool same_version(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
           a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

static char *undeleted_path(const struct mapping *mapping) {
    static const char mark[] = " (deleted)";
    size_t length = strlen(mapping->path), mark_length = strlen(mark);
    if (length > mark_length && strcmp(mapping->path + length - mark_length, mark) == 0)
        length -= mark_length;
    return xstrndup(mapping->path, length);
}

static bool is_glibc(const char *path) {
    return fnmatch("libc.so.*", basename(path), 0) == 0 ||
           fnmatch("ld-linux*", basename(path), 0) == 0;
}

static struct catalog_entry *add_entry(struct catalog *catalog, const char *key, const char *path) {
    struct catalog_entry *entry = NEW(struct catalog_entry);
    entry->key = xstrdup(key);
    entry->object.path = xstrdup(path);
    entry->object.omit_lines = catalog->omit_libc_lines && is_glibc(path);
    LL_PREPEND2(catalog->all, entry, older);
    HASH_ADD_KEYPTR(hh, catalog->current, entry->key, strlen(key), entry);
    return entry;
}

static struct image *copy_vdso(pid_t tid, const struct mapping *mapping) {
    size_t size = MIN(mapping->end - mapping->start, MAX_VDSO_SIZE);
    AUTO_FREE uint8_t *copy = xcalloc(size, 1);
    struct iovec local = {copy, size}, remote = {(void *)mapping->start, size};
    if (process_vm_readv(tid, &local, 1, &remote, 1, 0) != (ssize_t)size)
        return nullptr;
    return image_copy((struct bytes){copy, size});
}

static struct catalog_entry *find_entry(struct catalog *catalog, pid_t tid,
                                        const struct mapping *mapping) {
    AUTO_FREE char *path = undeleted_path(mapping);
    bool vdso = strcmp(path, "[vdso]") == 0;
    // 32-bit programs have a vDSO of their own.
    uint64_t number = vdso ? mapping->start <= UINT32_MAX : mapping->inode;
    AUTO_FREE char *key = xasprintf("%" PRIx64 " %" PRIx64 " %s", mapping->device, number, path);
    struct catalog_entry *entry;
    HASH_FIND_STR(catalog->current, key, entry);
    struct stat status;
    if (entry && entry->object.contents &&
        (vdso || (stat(path, &status) == 0 && same_version(&status, &entry->status))))
        return entry;
    AUTO_CLOSE int fd = mapping_open(tid, mapping);
    bool opened = fd >= 0 && fstat(fd, &status) == 0;
    if (entry && opened && !same_version(&status, &entry->status)) {
        HASH_DEL(catalog->current, entry); // rewritten in place, or the inode was reused
        entry = nullptr;
    }
    if (!entry)
        entry = add_entry(catalog, key, path);
    if (opened)
        entry->status = status;
    if (!entry->object.contents && (opened || vdso))
        object_open(&entry->object, vdso ? copy_vdso(tid, mapping) : image_map(fd));
    return entry;
}

static void leave_idle(struct catalog *catalog, struct catalog_entry *entry) {
    DL_DELETE(catalog->idle, entry);
    entry->prev = nullptr;
    catalog->idle_count--;
}

struct object *catalog_acquire(struct catalog *catalog, pid_t tid, const struct mapping *mapping) {
    struct catalog_entry *entry = find_entry(catalog, tid, mapping);
    if (entry->prev)
        leave_idle(catalog, entry);
    entry->users++;
    return &entry->object;
}

void catalog_retain(struct object *object) {
    entry_of(object)->users++;
}

// A file that the tracer has mapped keeps its file system from being unmounted.
static bool may_stay_open(const struct catalog_entry *entry) {
    struct stat system;
    return entry->object.path[0] != '/' ||
           (stat("/usr", &system) == 0 && system.st_dev == entry->status.st_dev);
}

void catalog_release(struct catalog *catalog, struct object *object) {
    struct catalog_entry *entry = entry_of(object);
    if (--entry->users > 0)
        return;
    if (!may_stay_open(entry)) {
        object_close(object);
        return;
    }
    DL_APPEND(catalog->idle, entry);
    if (++catalog->idle_count > MAX_IDLE) {
        object_close(&catalog->idle->object);
        leave_idle(catalog, catalog->idle);
    }
}

void catalog_free(struct catalog *catalog) {
    HASH_CLEAR(hh, catalog->current);
    for (struct catalog_entry *entry = catalog->all, *older; entry; entry = older) {
        older = entry->older;
        object_destroy(&entry->object);
        free(entry->key);
        free(entry);
    }
    object_destroy(&catalog->anonymous);
}
