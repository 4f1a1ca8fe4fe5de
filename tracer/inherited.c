#include "tracer/inherited.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

// -1 after the last.
static int next_inherited(DIR *directory) {
    for (const struct dirent *entry; (entry = readdir(directory));) {
        char *end;
        int fd = (int)strtol(entry->d_name, &end, 10);
        if (!*end && fcntl(fd, F_GETFD) == 0)
            return fd;
    }
    return -1;
}

bool is_inherited_file(const struct stat *file) {
    DIR *directory = opendir("/proc/self/fd");
    if (!directory)
        return true;
    bool found = false;
    for (int fd; !found && (fd = next_inherited(directory)) >= 0;) {
        struct stat other;
        found =
            fstat(fd, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
    }
    closedir(directory);
    return found;
}

void release_inherited_descriptors(bool keep_stderr, int keep) {
    DIR *directory = opendir("/proc/self/fd");
    if (!directory)
        return;
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd; (fd = next_inherited(directory)) >= 0;) {
        if (fd == keep || (keep_stderr && fd == STDERR_FILENO))
            continue;
        if (fd <= STDERR_FILENO)
            dup2(null, fd);
        else
            close(fd);
    }
    close(null);
    closedir(directory);
}
