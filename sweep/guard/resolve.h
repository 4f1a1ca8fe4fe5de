// Finds the file that a path means to a stopped task, through links, ".." and /proc.
#pragma once

#include "sweep/members.h"

#include <limits.h>
#include <sys/stat.h>

struct resolution {
    char path[PATH_MAX + NAME_MAX + 2]; // real, or a label such as "pipe:[7]"
    bool exists;                        // otherwise only its directory does
    struct stat status;                 // if it exists
    bool foreign; // the way led through /proc/PID of a process outside the run
};

// An empty path means `directory` itself. Returns 0, or the error that the kernel would give.
int resolve_path(const struct members *members, const struct task *task, int directory,
                 const char *path, bool follow, struct resolution *resolution);
