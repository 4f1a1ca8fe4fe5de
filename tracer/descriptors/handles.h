// The files that are open anywhere in the run, and what renaming and unlinking does to them.
#pragma once

#include "tracer/descriptors/files.h"

// Shared by the descriptors that dup and fork copy, as the kernel's open file is.
struct handle {
    const struct file *file;
    struct handle *prev, *next;
    uint32_t references;
    bool indexed;
    bool guessed;       // looked up on its first use, which may have been long before
    uint8_t looks_left; // for a socket whose endpoint is about to change with no call to show it
};

// Zero-initialise all but `files` to start.
struct handles {
    struct files files;
    // Most are closed before the next unlink, so a path is indexed only when one comes.
    struct handle *fresh, *indexed;
    uint32_t *name_counts; // by hash: how many parts of the indexed paths have it
};

// These three pass null through.
struct handle *handle_new(struct handles *handles, const struct file *file);
struct handle *handle_share(struct handle *handle);
void handle_release(struct handles *handles, struct handle *handle);

void handle_set_file(struct handles *handles, struct handle *handle, const struct file *file);

// A path as a program gave it, and the real path of the directory where it starts.
struct given_path {
    const char *start;
    const char *text;
};

void handles_unlink(struct handles *handles, struct given_path path);
void handles_rename(struct handles *handles, struct given_path from, struct given_path to,
                    bool exchange);

// Every handle must have been released.
void handles_free(struct handles *handles);
