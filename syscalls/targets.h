// Chooses calls by the files that they touch.
#pragma once

#include "base/buffer.h"
#include "base/number_set.h"
#include "syscalls/event.h"

// A call is chosen if it touches any one of these. Zero-initialised, every call is chosen.
struct targets {
    bool by_descriptor;
    struct number_set descriptors;
    char **paths;
    size_t path_count;
    char **globs;
    size_t glob_count;
};

// Matches a path argument spelled exactly so, and a descriptor open on that path.
void targets_add_path(struct targets *targets, const char *path);
// Matches the absolute form of a path argument, and a descriptor's path. `*` crosses slashes, and a
// relative pattern may start at any directory.
void targets_add_glob(struct targets *targets, const char *pattern);
void targets_free(struct targets *targets);

static inline bool targets_need_files(const struct targets *targets) {
    return targets->path_count || targets->glob_count;
}

static inline bool targets_restrict(const struct targets *targets) {
    return targets->by_descriptor || targets_need_files(targets);
}

// Applies targets to the calls of one run. Set `targets` and zero the rest.
struct target_matcher {
    const struct targets *targets;
    DENSE_ARRAY(uint8_t) verdicts; // by file id
    struct buffer scratch;
};

// Looks only at what is known on entry, so both halves of a call get the same answer.
bool target_matcher_accepts(struct target_matcher *matcher, const struct call *call);
void target_matcher_free(struct target_matcher *matcher);
