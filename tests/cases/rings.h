// Finds the memory that the program shares with the tracer.
#pragma once

#include "stress.h"

struct mapping {
    unsigned long *start, *end, inode;
    char permissions[5];
};

enum { MOST_MAPPINGS = 64 };

// Only the patch engine has any.
static inline int find_shared_mappings(struct mapping found[MOST_MAPPINGS]) {
    char line[PATH_MAX];
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    while (count < MOST_MAPPINGS && fgets(line, sizeof line, maps)) {
        struct mapping *m = &found[count];
        CHECK(sscanf(line, "%p-%p %4s %*x %*x:%*x %lu", (void **)&m->start, (void **)&m->end,
                     m->permissions, &m->inode) == 4);
        count += m->permissions[3] == 's' && strstr(line, "/memfd:trapline");
    }
    fclose(maps);
    return count;
}
