#include "tracer/descriptors/describe.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

static enum file_kind kind_of(uint32_t mode, const char *link) {
    switch (mode & S_IFMT) {
    case S_IFREG:
        return link[0] == '/' ? FILE_REGULAR : FILE_OTHER;
    case S_IFDIR:
        return FILE_DIRECTORY;
    case S_IFCHR:
        return FILE_CHARACTER_DEVICE;
    case S_IFBLK:
        return FILE_BLOCK_DEVICE;
    case S_IFIFO:
        return FILE_PIPE;
    case S_IFSOCK:
        return FILE_SOCKET;
    default:
        return FILE_OTHER;
    }
}

// `link` has room for a terminator, and becomes the path.
static struct file file_of(char *link, size_t length, uint32_t mode, uint64_t device) {
    static const char mark[] = " (deleted)";
    link[length] = '\0';
    struct file file = {.kind = kind_of(mode, link), .path = link};
    if (file.kind == FILE_CHARACTER_DEVICE || file.kind == FILE_BLOCK_DEVICE)
        file.device = device;
    // The mark may also be part of a living file's name.
    size_t mark_length = sizeof mark - 1;
    struct stat status;
    if (length > mark_length && memcmp(link + length - mark_length, mark, mark_length) == 0 &&
        lstat(link, &status) != 0) {
        link[length - mark_length] = '\0';
        file.deleted = true;
    }
    return file;
}

static const struct file *intern(struct files *files, struct file *file, struct buffer *endpoint) {
    if (endpoint->length == 0)
        return files_intern(files, file);
    file->endpoint = buffer_text(endpoint);
    const struct file *kept = files_intern(files, file);
    buffer_free(endpoint);
    return kept;
}

static bool read_link(const char *path, char link[PATH_MAX], struct file *file) {
    ssize_t length = readlink(path, link, PATH_MAX - 1);
    if (length <= 0)
        return false;
    // The file's server may be one of the stopped tasks, so it must not be asked.
    struct statx status = {};
    statx(AT_FDCWD, path, AT_STATX_DONT_SYNC, STATX_TYPE, &status);
    *file = file_of(link, (size_t)length, status.stx_mode,
                    makedev(status.stx_rdev_major, status.stx_rdev_minor));
    return true;
}

const struct file *describe_live(struct files *files, struct live_descriptor descriptor,
                                 bool endpoints) {
    char path[64];
    char link[PATH_MAX];
    struct file file;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", descriptor.tid, descriptor.fd);
    if (!read_link(path, link, &file))
        return nullptr;
    struct buffer endpoint = {};
    if (endpoints && file.kind == FILE_SOCKET && link[0] != '/')
        endpoint_of_socket(descriptor, link, &endpoint);
    else if (endpoints && file.kind == FILE_OTHER)
        endpoint_of_other(descriptor, link, &endpoint);
    return intern(files, &file, &endpoint);
}

const struct file *describe_directory(struct files *files, pid_t tid, const char *name) {
    char path[64];
    char link[PATH_MAX];
    struct file file;
    snprintf(path, sizeof path, "/proc/%d/%s", tid, name);
    return read_link(path, link, &file) ? files_intern(files, &file) : nullptr;
}

const struct file *describe_recorded(struct files *files, const struct descriptor_facts *facts,
                                     bool endpoints) {
    char link[PATH_MAX];
    size_t length = MIN(facts->link_length, sizeof link - 1);
    memcpy(link, facts + 1, length);
    struct file file = file_of(link, length, facts->mode, facts->device);
    if (link[0] == '\0')
        return nullptr;
    struct buffer endpoint = {};
    if (endpoints && file.kind == FILE_SOCKET)
        endpoint_from_facts(facts, link, &endpoint);
    return intern(files, &file, &endpoint);
}
