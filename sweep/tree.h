// Whole directory trees: listing, copying and removing them. Symbolic links are never followed.
#pragma once

#include "base/diag.h"

#include <sys/stat.h>

enum { TREE_MAX_ENTRIES = 20000, TREE_MAX_MIB = 256 };

struct tree_entry {
    char *name; // from the root; "." for the root itself
    struct stat status;
};

struct tree {
    char *root;
    struct tree_entry *entries; // sorted by name, but with the root first
    size_t count;
    bool too_large; // listing stopped at a limit
};

// Leaves out the directory `omitted`, which may be null. If `limited`, stops at the limits above.
void tree_list(struct tree *tree, const char *root, const char *omitted, bool limited);
const struct tree_entry *tree_find(const struct tree *tree, const char *name);
void tree_free(struct tree *tree);

// Creates `target` with the same contents, modes, times and hard links. A file that we may not read
// becomes an empty one that nobody may.
bool tree_copy(const struct tree *tree, const char *target, struct error *error);
// Copies from the present position to the end. False with errno; EFBIG past TREE_MAX_MIB.
bool copy_contents(int source, int target);

void tree_remove(const char *root);

// The rest of `path` if it is `directory` ("") or beneath it ("/name"), and otherwise null.
const char *path_beneath(const char *path, const char *directory);
