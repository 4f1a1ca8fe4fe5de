// A task's memory mappings, and the files behind them.
#pragma once

#include "base/common.h"

#include <sys/types.h>

struct mapping {
    uint64_t start, end, offset, device, inode;
    bool readable, writable, executable, shared;
    char *path; // as /proc/PID/maps gives it, with any " (deleted)"; "" if anonymous
};

struct mappings {
    struct mapping *items; // in address order
    size_t count;
};

// False, with `into` empty, if the task is gone or may not be inspected.
bool mappings_read(pid_t tid, struct mappings *into);
void mappings_free(struct mappings *mappings);
const struct mapping *mappings_find(const struct mappings *mappings, uint64_t address);

// Opens, for reading and close-on-exec, the very file that is mapped. -1 if it is out of reach.
int mapping_open(pid_t tid, const struct mapping *mapping);

// Opens a path that the traced program chose, unless it is a FIFO, a device or the like.
int open_regular_file(const char *path);
