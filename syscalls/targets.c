#include "syscalls/targets.h"

#include "base/alloc.h"
#include "syscalls/call.h"

#include <fnmatch.h>
#include <stdlib.h>

enum verdict { VERDICT_UNKNOWN, VERDICT_MATCH, VERDICT_MISMATCH };

void targets_add_path(struct targets *targets, const char *path) {
    APPEND(targets->paths, targets->path_count, xstrdup(path));
}

void targets_add_glob(struct targets *targets, const char *pattern) {
    while (strncmp(pattern, "./", 2) == 0)
        pattern += 2;
    APPEND(targets->globs, targets->glob_count, xstrdup(pattern));
    if (*pattern != '/')
        APPEND(targets->globs, targets->glob_count, xasprintf("*/%s", pattern));
}

static void free_texts(char **texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(texts[i]);
    free((void *)texts);
}

void targets_free(struct targets *targets) {
    number_set_free(&targets->descriptors);
    free_texts(targets->paths, targets->path_count);
    free_texts(targets->globs, targets->glob_count);
    *targets = (struct targets){};
}

static bool is_listed(const struct targets *targets, const char *path) {
    for (size_t i = 0; i < targets->path_count; i++)
        if (strcmp(targets->paths[i], path) == 0)
            return true;
    return false;
}

static bool matches_glob(const struct targets *targets, const char *path) {
    for (size_t i = 0; i < targets->glob_count; i++)
        if (fnmatch(targets->globs[i], path, 0) == 0)
            return true;
    return false;
}

static bool accepts_file(struct target_matcher *matcher, const struct file *file) {
    uint8_t *verdict = DENSE_AT(matcher->verdicts, file->id);
    if (*verdict == VERDICT_UNKNOWN) {
        const struct targets *targets = matcher->targets;
        bool match = is_listed(targets, file->path) || matches_glob(targets, file->path);
        *verdict = match ? VERDICT_MATCH : VERDICT_MISMATCH;
    }
    return *verdict == VERDICT_MATCH;
}

struct search {
    const struct targets *targets;
    bool found;
};

static void try_descriptor(void *context, int fd, bool) {
    struct search *search = context;
    search->found |= fd >= 0 && number_set_has(&search->targets->descriptors, fd);
}

static bool accepts_number(const struct targets *targets, const struct call *call) {
    struct search search = {.targets = targets};
    call_visit_descriptors(call, PHASE_ENTRY, try_descriptor, &search);
    return search.found;
}

static bool accepts_open_file(struct target_matcher *matcher, const struct call *call) {
    const struct descriptor_list *list = &call->descriptors[PHASE_ENTRY];
    // AT_FDCWD does not make a call one about the working directory.
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].fd >= 0 && accepts_file(matcher, list->items[i].file))
            return true;
    return false;
}

static bool accepts_path_argument(struct target_matcher *matcher, const struct call *call) {
    const struct targets *targets = matcher->targets;
    struct call_path paths[CALL_MAX_PATHS];
    size_t count = call_paths(call, paths);
    for (size_t i = 0; i < count; i++) {
        if (is_listed(targets, paths[i].text))
            return true;
        if (targets->glob_count &&
            matches_glob(targets, call_absolute_path(call, &paths[i], &matcher->scratch)))
            return true;
    }
    return false;
}

bool target_matcher_accepts(struct target_matcher *matcher, const struct call *call) {
    const struct targets *targets = matcher->targets;
    if (!targets_restrict(targets) || (targets->by_descriptor && accepts_number(targets, call)))
        return true;
    return targets_need_files(targets) &&
           (accepts_open_file(matcher, call) || accepts_path_argument(matcher, call));
}

void target_matcher_free(struct target_matcher *matcher) {
    free(matcher->verdicts.items);
    buffer_free(&matcher->scratch);
}
