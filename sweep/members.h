// The tasks of one run, and what /proc tells about them.
#pragma once

#include "base/dense.h"
#include "syscalls/event.h"

#include <sys/stat.h>

struct member {
    pid_t tid, pid; // 0 in a free slot
};

struct members {
    DENSE_ARRAY(struct member) living; // by slot
    DENSE_ARRAY(bool) ever;            // by tid
    pid_t command;
    bool doomed;
};

// Needs every event.
void members_note(struct members *members, const struct event *event);
// Whether the id is a task's, or a group's, that the run started.
bool members_include(const struct members *members, pid_t id);
// Kills every task, and any that starts later.
void members_kill(struct members *members);
// How many of their descriptors are open on the file.
size_t members_holding(const struct members *members, dev_t device, ino_t inode);

// Returns how many bytes could be read.
size_t task_peek(const struct task *task, uint64_t address, void *into, size_t size);
// The word at that index, in the size that the call's ABI gives it.
bool call_peek_word(const struct call *call, uint64_t address, size_t index, uint64_t *word);

bool descriptor_status(const struct task *task, int fd, struct stat *status);
// As F_GETFL; -1 if it is not open.
int descriptor_flags(const struct task *task, int fd);

enum { PROTOCOL_SIZE = 32 };
// "TCP", "UDPv6", "UNIX-STREAM" and so on; empty for anything but a socket.
void descriptor_protocol(const struct task *task, int fd, char protocol[PROTOCOL_SIZE]);
