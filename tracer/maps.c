#include "tracer/maps.h"

#include "base/alloc.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

// Reads a number and steps over the separator after it.
static uint64_t take_number(char **cursor, int base) {
    uint64_t number = strtoull(*cursor, cursor, base);
    *cursor += **cursor != '\0';
    return number;
}

// A newline is the only character that the kernel escapes here.
static char *copy_path(const char *text) {
    static const char escape[] = "\\012";
    char *path = xstrndup(text, strcspn(text, "\n"));
    for (char *at = path; (at = strstr(at, escape));) {
        const char *rest = at + strlen(escape);
        *at++ = '\n';
        memmove(at, rest, strlen(rest) + 1);
    }
    return path;
}

static struct mapping parse_line(char *cursor) {
    struct mapping mapping = {};
    mapping.start = take_number(&cursor, 16);
    mapping.end = take_number(&cursor, 16);
    size_t length = strcspn(cursor, " ");
    mapping.readable = memchr(cursor, 'r', length);
    mapping.writable = memchr(cursor, 'w', length);
    mapping.executable = memchr(cursor, 'x', length);
    mapping.shared = memchr(cursor, 's', length);
    cursor += length;
    mapping.offset = take_number(&cursor, 16);
    unsigned major_number = (unsigned)take_number(&cursor, 16);
    mapping.device = makedev(major_number, (unsigned)take_number(&cursor, 16));
    mapping.inode = take_number(&cursor, 10);
    mapping.path = copy_path(cursor + strspn(cursor, " "));
    return mapping;
}

static bool read_listing(const char *path, struct mappings *into) {
    *into = (struct mappings){};
    FILE *listing = fopen(path, "re");
    if (!listing)
        return false;
    char chunk[BUFSIZ]; // the default for /proc is 1 KiB a read
    (void)setvbuf(listing, chunk, _IOFBF, sizeof chunk);
    char *line = nullptr;
    for (size_t capacity = 0; getline(&line, &capacity, listing) > 0;)
        APPEND(into->items, into->count, parse_line(line));
    free(line);
    if (ferror(listing))
        mappings_free(into);
    (void)fclose(listing);
    return into->count > 0;
}

bool mappings_read(pid_t tid, struct mappings *into) {
    AUTO_FREE char *path = xasprintf("/proc/%d/maps", tid);
    return read_listing(path, into);
}

void mappings_free(struct mappings *mappings) {
    for (size_t i = 0; i < mappings->count; i++)
        free(mappings->items[i].path);
    free(mappings->items);
    *mappings = (struct mappings){};
}

static int compare_address(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const struct mapping *mapping = item;
    return address < mapping->start ? -1 : address >= mapping->end;
}

const struct mapping *mappings_find(const struct mappings *mappings, uint64_t address) {
    if (!mappings->count)
        return nullptr;
    return bsearch(&address, mappings->items, mappings->count, sizeof(struct mapping),
                   compare_address);
}

// Looks before it opens: closing a file has effects too, such as a flush. `inode` may be null.
static int open_if_regular(const char *path, const uint64_t *inode) {
    AUTO_CLOSE int handle = open(path, O_PATH | O_CLOEXEC);
    struct stat status;
    if (handle < 0 || fstat(handle, &status) < 0 || !S_ISREG(status.st_mode) ||
        (inode && status.st_ino != *inode))
        return -1;
    AUTO_FREE char *link = xasprintf("/proc/self/fd/%d", handle);
    return open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a lease would block
}

int open_regular_file(const char *path) {
    return open_if_regular(path, nullptr);
}

static bool is_mapped_file(int fd, const struct mapping *mapping) {
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_dev == mapping->device &&
        status.st_ino == mapping->inode)
        return true;
    // On overlayfs and btrfs, stat and the listing number a file differently. Map it too, so as to
    // compare like with like.
    void *probe = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
    if (probe == MAP_FAILED)
        return false;
    struct mappings own;
    read_listing("/proc/self/maps", &own);
    const struct mapping *seen = mappings_find(&own, (uintptr_t)probe);
    bool same = seen && seen->device == mapping->device && seen->inode == mapping->inode;
    mappings_free(&own);
    munmap(probe, 1);
    return same;
}

static int keep_if_mapped(int fd, const struct mapping *mapping) {
    if (fd < 0 || is_mapped_file(fd, mapping))
        return fd;
    close(fd);
    return -1;
}

// The listing's paths start at the root of the task's mount namespace, which under chroot is not
// the task's own root.
static int open_under_root(pid_t tid, const struct mapping *mapping) {
    AUTO_FREE char *link = xasprintf("/proc/%d/root", tid);
    char root[PATH_MAX];
    ssize_t length = readlink(link, root, sizeof root);
    const char *inside = mapping->path;
    if (length > 1 && strncmp(inside, root, (size_t)length) == 0 && inside[length] == '/')
        inside += length;
    AUTO_FREE char *path = xasprintf("%s%s", link, inside);
    return keep_if_mapped(open_regular_file(path), mapping);
}

// A memfd or a deleted file may still be open in the task.
static int open_among_descriptors(pid_t tid, const struct mapping *mapping) {
    AUTO_FREE char *folder = xasprintf("/proc/%d/fd", tid);
    DIR *descriptors = opendir(folder);
    if (!descriptors)
        return -1;
    int fd = -1;
    for (const struct dirent *entry; fd < 0 && (entry = readdir(descriptors));) {
        AUTO_FREE char *path = xasprintf("%s/%s", folder, entry->d_name);
        fd = keep_if_mapped(open_if_regular(path, &mapping->inode), mapping);
    }
    closedir(descriptors);
    return fd;
}

int mapping_open(pid_t tid, const struct mapping *mapping) {
    if (mapping->path[0] != '/')
        return -1;
    int fd = keep_if_mapped(open_regular_file(mapping->path), mapping);
    if (fd < 0)
        fd = open_under_root(tid, mapping);
    if (fd < 0) {
        AUTO_FREE char *program = xasprintf("/proc/%d/exe", tid);
        fd = keep_if_mapped(open_regular_file(program), mapping);
    }
    if (fd < 0) { // needs privilege
        AUTO_FREE char *link =
            xasprintf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, tid, mapping->start, mapping->end);
        fd = keep_if_mapped(open_regular_file(link), mapping);
    }
    return fd < 0 ? open_among_descriptors(tid, mapping) : fd;
}
