// What only the live system can say about the pids and namespaces that a call or signal mentions.
#pragma once

#include "base/common.h"

#include <sys/types.h>

enum { TASK_NAME_SIZE = 16, MAX_IDENTITIES = 8, NAMESPACE_KINDS = 8 };

enum identity_detail {
    IDENTIFY_NAMES = 1 << 0,
    IDENTIFY_OUTER_PIDS = 1 << 1,
    IDENTIFY_NAMESPACES = 1 << 2,
};

struct identity {
    pid_t pid;                 // as the task sees it
    pid_t outer;               // as the tracer does; 0 if they share a pid namespace
    char name[TASK_NAME_SIZE]; // empty if unknown
};

// Plain data.
struct identities {
    uint32_t count;
    struct identity pids[MAX_IDENTITIES];
    uint64_t namespaces[NAMESPACE_KINDS]; // the inodes of those entered, and 0 for the rest
};

// As in /proc/PID/ns.
static inline const char *namespace_name(size_t kind) {
    static const char *const names[NAMESPACE_KINDS] = {"cgroup", "ipc",  "mnt", "net",
                                                       "pid",    "time", "uts", "user"};
    return names[kind];
}

// Null if nothing is known. `identities` may be null.
static inline const struct identity *identity_of(const struct identities *identities, pid_t pid) {
    for (size_t i = 0; identities && i < identities->count; i++)
        if (identities->pids[i].pid == pid)
            return &identities->pids[i];
    return nullptr;
}
