// The files that a run has mapped as code, each analysed at most once.
#pragma once

#include "tracer/state.h"

#include <sys/stat.h>

struct code_file {
    struct file_version {
        uint64_t device, inode, size;
        struct timespec changed;
    } version;
    UT_hash_handle hh;
    uint32_t stops; // before it was analysed
    bool analysed;
    struct patch_sites sites;
    bool *used; // by site: some process has stopped there
};

struct code_file *code_file_get(struct fast_path *fast, const struct stat *status);
// Does nothing if it has been done, or if `fd` is not this version of the file.
void code_file_analyse(struct code_file *file, int fd);
// False if the file has no site there.
bool code_file_mark_used(struct code_file *file, uint64_t call_offset);
void code_files_free(struct fast_path *fast);
