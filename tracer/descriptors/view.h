// The state behind descriptors.h.
#pragma once

#include "tracer/descriptors/describe.h"
#include "tracer/descriptors/descriptors.h"
#include "tracer/descriptors/table.h"

struct file_store {
    struct handles handles;
    struct detail detail;
};

// The slots of a task's table of directories.
enum { WORKING_DIRECTORY, ROOT_DIRECTORY };

struct mentions {
    struct descriptor *items;
    size_t count;
    size_t capacity; // at least 1
};

struct descriptors {
    struct file_store *store;
    struct table *table;
    struct table *directories;
    struct mentions mentions[PHASE_COUNT];
    bool exit_mentions_none; // as the entry of the call under way showed
};

void descriptors_unshare(struct descriptors *descriptors, uint64_t clone_flags);
void descriptors_read_directories(struct descriptors *descriptors, pid_t tid);

// Replaces the descriptor; null makes it unknown.
void descriptors_install(struct descriptors *descriptors, int fd, const struct file *file);
const struct file *descriptors_look(struct descriptors *descriptors, const struct task *task,
                                    int fd);
