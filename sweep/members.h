// The tasks of one run.
#pragma once

#include "base/dense.h"
#include "syscalls/event.h"

#include <sys/types.h>

struct member {
    pid_t tid, pid; // 0 in a free slot
};

struct members {
    DENSE_ARRAY(struct member) living; // by slot
    DENSE_ARRAY(bool) ever;            // by tid
    pid_t command;
    bool doomed; // members_kill has been called
};

// Needs every event.
void members_note(struct members *members, const struct event *event);
// Whether the id is a task's, or a group's, that the run started.
bool members_include(const struct members *members, pid_t id);
// Kills every task, and any that starts later.
void members_kill(struct members *members);
// How many of their descriptors are open on the file.
size_t members_holding(const struct members *members, dev_t device, ino_t inode);
