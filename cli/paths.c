#include "cli/paths.h"

#include "base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *real_path_to_be(const char *path) {
    char *real = realpath(path, nullptr);
    if (real || errno != ENOENT || !*path)
        return real;
    AUTO_FREE char *for_directory = xstrdup(path);
    AUTO_FREE char *for_name = xstrdup(path);
    AUTO_FREE char *directory = realpath(dirname(for_directory), nullptr);
    return directory ? xasprintf("%s/%s", directory[1] ? directory : "", basename(for_name))
                     : nullptr;
}

// Where a file is, or would be created.
struct place {
    struct stat status; // the file's, or else its directory's
    const char *name;   // null if the file exists
};

// 0, or why the file cannot be written.
static int find_place(const char *path, struct place *place) {
    *place = (struct place){};
    if (stat(path, &place->status) == 0) {
        if (S_ISDIR(place->status.st_mode))
            return EISDIR;
        return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) < 0 ? errno : 0;
    }
    const char *slash = strrchr(path, '/');
    place->name = slash ? slash + 1 : path;
    if (errno != ENOENT || !*place->name)
        return errno;
    AUTO_FREE char *copy = xstrdup(path);
    const char *directory = dirname(copy);
    bool writable = stat(directory, &place->status) == 0 &&
                    faccessat(AT_FDCWD, directory, W_OK | X_OK, AT_EACCESS) == 0;
    return writable ? 0 : errno;
}

bool check_writable(const char *path, struct error *error) {
    struct place place;
    int cause = find_place(path, &place);
    return !cause || fail(error, "cannot write to '%s': %s", path, strerror(cause));
}

bool is_same_file(const char *one, const char *other) {
    struct place a;
    struct place b;
    find_place(one, &a);
    find_place(other, &b);
    bool alike = a.name ? b.name && strcmp(a.name, b.name) == 0 : S_ISREG(a.status.st_mode);
    return alike && a.status.st_dev == b.status.st_dev && a.status.st_ino == b.status.st_ino;
}
