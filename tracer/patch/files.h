// The files that a run has mapped as code. Each page is analysed at most once, when first needed.
#pragma once

#include "tracer/maps.h"
#include "tracer/state.h"

#include <sys/stat.h>

struct code_page {
    uint64_t offset;
    struct patch_sites sites;
    bool *used; // by site: some process has stopped there
};

struct code_file {
    struct file_version {
        uint64_t device, inode, size;
        struct timespec changed;
    } version;
    UT_hash_handle hh;
    struct code_page *pages;
    size_t page_count;
    uint64_t known_below; // no other page before this offset has a site; may be WHOLE_FILE
    bool has_sites;
};

struct code_file *code_file_get(struct fast_path *fast, const struct stat *status);
// Null if the mapping cannot be patched. Opens `fd`, or sets it to -1.
struct code_file *code_file_of_mapping(struct fast_path *fast, pid_t tid,
                                       const struct mapping *mapping, int *fd);
bool code_file_knows(const struct code_file *file, uint64_t offset);

constexpr uint64_t WHOLE_FILE = UINT64_MAX;
// Analyses the page that holds `offset`, or the WHOLE_FILE. `fd` must be this version of the file.
void code_file_analyse(struct code_file *file, int fd, uint64_t offset);

// Analyses a little more of the file. False if there is no more to do.
bool code_file_analyse_more(struct code_file *file, int fd);

// False if the file has no site there.
bool code_file_mark_used(struct code_file *file, uint64_t call_offset);
void code_files_free(struct fast_path *fast);
