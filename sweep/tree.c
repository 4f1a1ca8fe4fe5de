#include "sweep/tree.h"

#include "base/alloc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const uint64_t MAX_BYTES = (uint64_t)TREE_MAX_MIB << 20;

const char *path_beneath(const char *path, const char *directory) {
    size_t length = strcmp(directory, "/") == 0 ? 0 : strlen(directory);
    bool beneath = strncmp(path, directory, length) == 0 && (!path[length] || path[length] == '/');
    return beneath ? path + length : nullptr;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const struct tree_entry *)left)->name,
                  ((const struct tree_entry *)right)->name);
}

void tree_list(struct tree *tree, const char *root, const char *omitted, bool limited) {
    *tree = (struct tree){.root = xstrdup(root)};
    FTS *walk = fts_open((char *[]){tree->root, nullptr}, FTS_PHYSICAL | FTS_NOCHDIR, nullptr);
    uint64_t bytes = 0;
    for (FTSENT *entry; walk && !tree->too_large && (entry = fts_read(walk));) {
        // An unreadable directory has already come as FTS_D.
        if (entry->fts_info == FTS_DP || entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR)
            continue;
        if (omitted && strcmp(entry->fts_path, omitted) == 0) {
            fts_set(walk, entry, FTS_SKIP);
            continue;
        }
        const char *name = entry->fts_level ? path_beneath(entry->fts_path, root) + 1 : ".";
        APPEND(tree->entries, tree->count, (struct tree_entry){xstrdup(name), *entry->fts_statp});
        bytes += entry->fts_info == FTS_F ? (uint64_t)entry->fts_statp->st_size : 0;
        tree->too_large = limited && (tree->count > TREE_MAX_ENTRIES || bytes > MAX_BYTES);
    }
    if (walk)
        fts_close(walk);
    if (tree->count)
        qsort(tree->entries + 1, tree->count - 1, sizeof *tree->entries, by_name);
}

const struct tree_entry *tree_find(const struct tree *tree, const char *name) {
    struct tree_entry key = {.name = (char *)name};
    return tree->count ? bsearch(&key, tree->entries + 1, tree->count - 1, sizeof key, by_name)
                       : nullptr;
}

void tree_free(struct tree *tree) {
    for (size_t i = 0; i < tree->count; i++)
        free(tree->entries[i].name);
    free(tree->entries);
    free(tree->root);
    *tree = (struct tree){};
}

bool copy_contents(int source, int target) {
    static char block[128 * 1024];
    uint64_t total = 0;
    for (ssize_t size; (size = read(source, block, sizeof block)) != 0;) {
        if (size < 0)
            return false;
        if ((total += (uint64_t)size) > MAX_BYTES) {
            errno = EFBIG;
            return false;
        }
        for (ssize_t done = 0, written; done < size; done += written)
            if ((written = write(target, block + done, (size_t)(size - done))) < 0)
                return false;
    }
    return true;
}

static bool copy_file(int from, int to, const char *name, mode_t mode) {
    AUTO_CLOSE int source = openat(from, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (source < 0 && errno != EACCES)
        return errno == ENOENT; // removed since it was listed
    int target = openat(to, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0);
    if (target < 0)
        return false;
    bool copied = source < 0 || (copy_contents(source, target) && !fchmod(target, mode & 0777));
    return close(target) == 0 && copied;
}

static const char *earlier_link(const struct tree *tree, const struct tree_entry *entry) {
    for (const struct tree_entry *other = tree->entries;
         entry->status.st_nlink > 1 && other < entry; other++)
        if (other->status.st_ino == entry->status.st_ino &&
            other->status.st_dev == entry->status.st_dev)
            return other->name;
    return nullptr;
}

static bool copy_entry(const struct tree *tree, const struct tree_entry *entry, int from, int to) {
    const char *name = entry->name;
    mode_t mode = entry->status.st_mode;
    if (S_ISDIR(mode))
        return mkdirat(to, name, S_IRWXU) == 0;
    if (S_ISFIFO(mode))
        return mkfifoat(to, name, mode & 0777) == 0;
    if (S_ISLNK(mode)) {
        char text[PATH_MAX] = "";
        return readlinkat(from, name, text, sizeof text - 1) > 0 && symlinkat(text, to, name) == 0;
    }
    if (!S_ISREG(mode)) // sockets and devices lead outside
        return true;
    const char *twin = earlier_link(tree, entry);
    return twin ? linkat(to, twin, to, name, 0) == 0 : copy_file(from, to, name, mode);
}

bool tree_copy(const struct tree *tree, const char *target, struct error *error) {
    AUTO_CLOSE int from = open(tree->root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    AUTO_CLOSE int to = mkdir(target, S_IRWXU) ? -1 : open(target, O_PATH | O_CLOEXEC);
    if (from < 0 || to < 0)
        return fail(error, "cannot copy %s to %s: %s", tree->root, target, strerror(errno));
    for (size_t i = 1; i < tree->count; i++)
        if (!copy_entry(tree, &tree->entries[i], from, to))
            return fail(error, "cannot copy %s to %s: %s", tree->entries[i].name, target,
                        strerror(errno));
    // Children first, for a directory may be about to become read-only.
    for (size_t i = tree->count; i-- > 0;) {
        const struct tree_entry *entry = &tree->entries[i];
        const struct timespec times[] = {entry->status.st_atim, entry->status.st_mtim};
        utimensat(to, entry->name, times, AT_SYMLINK_NOFOLLOW);
        if (S_ISDIR(entry->status.st_mode) &&
            fchmodat(to, entry->name, entry->status.st_mode & ALLPERMS, 0))
            return fail(error, "cannot copy %s to %s: %s", entry->name, target, strerror(errno));
    }
    return true;
}

// By descriptor, so that no depth makes a path too long.
static void remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno != EISDIR || fchmodat(parent, name, S_IRWXU, 0))
        return;
    DIR *directory =
        fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_at(dirfd(directory), entry->d_name);
    if (directory)
        closedir(directory);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void tree_remove(const char *root) {
    remove_at(AT_FDCWD, root);
}
