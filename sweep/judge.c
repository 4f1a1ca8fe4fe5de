#include "sweep/judge.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "inject/family.h"
#include "syscalls/names.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void reference_add(struct reference *reference, const struct room *room,
                   const struct outcome *outcome) {
    tree_list(&reference->trees[reference->count], room->copy, nullptr, false);
    reference->rooms[reference->count++] = *room;
    reference->status = outcome->status;
    reference->crashes = MAX(reference->crashes, outcome->crashes);
    struct workload *work = &reference->work;
    work->calls = MAX(work->calls, outcome->work.calls);
    work->bytes = MAX(work->bytes, outcome->work.bytes);
    work->longest_stall = MAX(work->longest_stall, outcome->work.longest_stall);
    work->duration = MAX(work->duration, outcome->work.duration);
}

void reference_free(struct reference *reference) {
    for (size_t i = 0; i < reference->count; i++) {
        tree_free(&reference->trees[i]);
        room_free(&reference->rooms[i]);
    }
}

// Empty if the file cannot be read.
static struct contents map_file(const char *path) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    void *bytes = fstat(file, &status) || !status.st_size
                      ? MAP_FAILED
                      : mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    return bytes == MAP_FAILED ? (struct contents){"", 0}
                               : (struct contents){bytes, (size_t)status.st_size};
}

static void unmap_file(const struct contents *contents) {
    if (contents->size)
        munmap((void *)contents->bytes, contents->size);
}

#define AUTO_UNMAP __attribute__((cleanup(unmap_file)))

void room_last_message(const struct room *room, char message[TRIAL_TEXT_SIZE]) {
    AUTO_UNMAP struct contents errors = map_file(room->errors);
    size_t end = errors.size;
    while (end && errors.bytes[end - 1] == '\n')
        end--;
    const char *newline = memrchr(errors.bytes, '\n', end);
    size_t start = newline ? (size_t)(newline - errors.bytes) + 1 : 0;
    snprintf(message, TRIAL_TEXT_SIZE, "%.*s", (int)MIN(end - start, TRIAL_TEXT_SIZE - 1),
             errors.bytes + start);
}

char *describe_status(int status) {
    const char *name = WIFSIGNALED(status) ? signal_name(WTERMSIG(status)) : nullptr;
    return name ? xasprintf("signal %s", name) : xasprintf("exit status %d", WEXITSTATUS(status));
}

struct comparison {
    const struct reference *reference;
    const struct room *room;
    struct buffer text;
    size_t count;
    size_t strays; // differences that are only a file too many
};

// Frees `how`.
static void differs(struct comparison *comparison, const char *name, char *how) {
    enum { MOST_NAMED = 3 };
    if (comparison->count++ < MOST_NAMED)
        buffer_printf(&comparison->text, "%s%s %s", comparison->text.length ? "; " : "", name, how);
    else if (comparison->count == MOST_NAMED + 1)
        buffer_append_text(&comparison->text, "; and more");
    free(how);
}

// `inside` is a path within our own room. Null if the file is like its twins in the clean rooms.
static char *contrast(const struct comparison *comparison, const char *inside) {
    const struct reference *reference = comparison->reference;
    AUTO_UNMAP struct contents seen = map_file(inside);
    struct contents clean[MAX_CLEAN_RUNS] = {};
    for (size_t i = 0; i < reference->count; i++) {
        AUTO_FREE char *twin = xasprintf("%s%s", reference->rooms[i].directory,
                                         path_beneath(inside, comparison->room->directory));
        clean[i] = map_file(twin);
    }
    char *how = nullptr;
    if (!contents_are_like(seen, clean, reference->count)) {
        size_t same = 0;
        while (same < MIN(seen.size, clean->size) && seen.bytes[same] == clean->bytes[same])
            same++;
        how = seen.size == clean->size
                  ? xasprintf("differs from byte %zu on", same + 1)
                  : xasprintf("has %zu bytes, not %zu", seen.size, clean->size);
    }
    for (size_t i = 0; i < reference->count; i++)
        unmap_file(&clean[i]);
    return how;
}

static bool links_agree(const char *left_root, const char *right_root, const char *name) {
    char texts[2][PATH_MAX] = {"", ""};
    AUTO_FREE char *left = xasprintf("%s/%s", left_root, name);
    AUTO_FREE char *right = xasprintf("%s/%s", right_root, name);
    return readlink(left, texts[0], PATH_MAX - 1) == readlink(right, texts[1], PATH_MAX - 1) &&
           strcmp(texts[0], texts[1]) == 0;
}

static char *contrast_entry(const struct comparison *comparison, const struct tree_entry *seen,
                            const struct tree_entry *expected) {
    const struct room *clean = comparison->reference->rooms;
    const char *copy = comparison->room->copy;
    mode_t mode = seen->status.st_mode;
    if ((mode ^ expected->status.st_mode) & S_IFMT)
        return xstrdup("is another kind of file");
    if (S_ISLNK(mode) && links_agree(clean[0].copy, clean[1].copy, seen->name) &&
        !links_agree(clean[0].copy, copy, seen->name))
        return xstrdup("points elsewhere");
    AUTO_FREE char *path = xasprintf("%s/%s", copy, seen->name);
    char *how = S_ISREG(mode) ? contrast(comparison, path) : nullptr;
    if (how || mode == expected->status.st_mode)
        return how;
    return xasprintf("has mode %03o, not %03o", mode & ALLPERMS,
                     expected->status.st_mode & ALLPERMS);
}

static bool is_in_every_clean_run(const struct reference *reference, const char *name) {
    for (size_t i = 0; i < reference->count; i++)
        if (!tree_find(&reference->trees[i], name))
            return false;
    return true;
}

// Names that vary between clean runs can only be counted.
static void compare_trees(struct comparison *comparison, const struct tree *seen) {
    const struct reference *reference = comparison->reference;
    const struct tree *clean = &reference->trees[0];
    size_t varying = 0;
    for (size_t i = 1; i < clean->count; i++) {
        const struct tree_entry *expected = &clean->entries[i];
        if (is_coverage_data(expected->name))
            continue;
        if (!is_in_every_clean_run(reference, expected->name)) {
            varying++;
            continue;
        }
        const struct tree_entry *entry = tree_find(seen, expected->name);
        char *how = entry ? contrast_entry(comparison, entry, expected) : xstrdup("is missing");
        if (how)
            differs(comparison, expected->name, how);
    }
    bool steady_count = true;
    for (size_t i = 1; i < reference->count; i++)
        steady_count &= reference->trees[i].count == clean->count;
    for (size_t i = 1; steady_count && i < seen->count; i++) {
        const char *name = seen->entries[i].name;
        if (is_coverage_data(name) || is_in_every_clean_run(reference, name))
            continue;
        if (varying) {
            varying--;
        } else {
            differs(comparison, name, xstrdup("is left behind"));
            comparison->strays++;
        }
    }
    if (steady_count && varying)
        differs(comparison, "a file whose name varies", xstrdup("is missing"));
}

static void compare_all(struct comparison *comparison, int status) {
    if (status != comparison->reference->status) {
        AUTO_FREE char *clean = describe_status(comparison->reference->status);
        differs(comparison, "exit status 0,", xasprintf("not %s", clean));
    }
    char *how = contrast(comparison, comparison->room->output);
    if (how)
        differs(comparison, "stdout", how);
    struct tree seen;
    tree_list(&seen, comparison->room->copy, nullptr, false);
    compare_trees(comparison, &seen);
    tree_free(&seen);
}

// Whether standard error has something that a clean run's lacks. Losing its end is no message.
static bool complained(const struct comparison *comparison) {
    AUTO_UNMAP struct contents seen = map_file(comparison->room->errors);
    AUTO_UNMAP struct contents clean = map_file(comparison->reference->rooms[0].errors);
    if (seen.size <= clean.size && contents_equal(seen, (struct contents){clean.bytes, seen.size}))
        return false;
    AUTO_FREE char *how = contrast(comparison, comparison->room->errors);
    return how;
}

static enum verdict judge_success(const struct comparison *comparison, const struct trial *trial,
                                  const struct outcome *outcome, bool message) {
    const struct syscall *syscall = trial->site->syscall;
    enum syscall_id id = syscall->id;
    // What could not be removed is still there, which loses nothing.
    bool removes = id == SYSCALL_unlink || id == SYSCALL_unlinkat || id == SYSCALL_rmdir;
    if (comparison->count > (removes ? comparison->strays : 0))
        return message ? VERDICT_WARNED : VERDICT_SILENT_DAMAGE;
    enum family family = family_of(syscall);
    bool stores = family == FAMILY_WRITE || family == FAMILY_SYNC || id == SYSCALL_close;
    bool lost = stores && trial->error != FAULT_SHORT && trial->error != EINTR && !outcome->redone;
    return (lost || comparison->count) && !message ? VERDICT_IGNORED : VERDICT_RECOVERED;
}

struct result judge(const struct reference *reference, const struct trial *trial,
                    const struct room *room, const struct outcome *outcome) {
    static const char *const hangs[ALARM_LEFTOVERS + 1] = {
        [ALARM_STALLED] = "it made no more progress",
        [ALARM_RETRYING] = "it repeats the failing call without end",
        [ALARM_FLOODING] = "it reads or writes without end",
        [ALARM_OVERDUE] = "it ran past the time limit",
    };
    struct result result = {.verdict = VERDICT_NOT_REACHED};
    result.stopped = *outcome->violation.message;
    memcpy(result.difference, outcome->violation.message, sizeof result.difference);
    if (!outcome->fired || result.stopped)
        return result;
    struct comparison comparison = {reference, room, .count = 0};
    bool message = complained(&comparison);
    if (message)
        room_last_message(room, result.message);
    if (outcome->crashes > reference->crashes) {
        result.verdict = VERDICT_CRASH;
        buffer_append_text(&comparison.text, outcome->crash);
    } else if (hangs[outcome->alarm]) {
        result.verdict = VERDICT_HANG;
        buffer_append_text(&comparison.text, hangs[outcome->alarm]);
    } else if (outcome->status && (outcome->status != reference->status || message)) {
        result.verdict = VERDICT_REPORTED;
        AUTO_FREE char *status = describe_status(outcome->status);
        buffer_append_text(&comparison.text, status);
    } else {
        compare_all(&comparison, outcome->status);
        result.verdict = judge_success(&comparison, trial, outcome, message);
    }
    snprintf(result.difference, sizeof result.difference, "%s", buffer_text(&comparison.text));
    buffer_free(&comparison.text);
    return result;
}
