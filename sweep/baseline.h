// A file of accepted findings. Entries name no line or address, so they outlast a rebuild.
#pragma once

#include "sweep/sweep.h"

struct baseline_entry {
    enum verdict verdict;
    char *syscall, *fault, *file, *caller; // as the file spells them
};

struct baseline {
    struct baseline_entry *entries;
    size_t count;
};

// Adds the file's entries.
bool baseline_read(struct baseline *baseline, const char *path, struct error *error);
// Marks the trials that it accepts. Returns how many entries accepted none.
size_t baseline_apply(const struct baseline *baseline, struct sweep *sweep);
// Lists every finding that the sweep objects to, accepted or not.
void baseline_render(struct buffer *out, const struct sweep *sweep);
