// One lasting copy of each distinct file.
#pragma once

#include "syscalls/event.h"

// Zero-initialise all but `sink` to start.
struct files {
    struct sink *sink;
    uint64_t time; // for the events
    struct stored_file **slots;
    size_t slot_count;
    uint32_t count;
    struct file_block *block;
    size_t block_used;
};

// Copies `wanted`, and sends EVENT_FILE, unless an equal file is known.
const struct file *files_intern(struct files *files, const struct file *wanted);
void files_free(struct files *files);

uint32_t hash_name(const char *name, size_t length);
