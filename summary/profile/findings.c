// When a habit is worth reporting, and what to say about it.
#include "base/alloc.h"
#include "summary/profile/habits.h"
#include "summary/report/units.h"

static const struct rule {
    const char *kind;
    uint32_t least_per_file; // files with fewer such calls are left out
    uint32_t least;          // from one line
    const char *evidence;    // follows "N read calls"
    const char *after_size;  // if not null, the average size and this follow
    const char *cure;
} rules[HABIT_COUNT] = {
    [HABIT_TINY_READS] = {"tiny-reads", 1, 500, "in a row, of", "each",
                          "Read through a buffer (fread, BufReader, bufio.Reader), or 64 KiB at a "
                          "time."},
    [HABIT_TINY_WRITES] = {"tiny-writes", 1, 500, "in a row, of", "each",
                           "Write through a buffer (fwrite, BufWriter, bufio.Writer), and flush "
                           "less often."},
    [HABIT_SYNC_PER_WRITE] = {"sync-per-write", 20, 20, "with only", "written before each",
                              "Sync once for a batch of writes. In a database, put many rows in "
                              "one transaction."},
    [HABIT_REPEATED_STAT] = {"repeated-stat", 200, 200, "for a path that was just looked up",
                             nullptr, "Keep the answer, or watch for changes with inotify."},
    [HABIT_REPEATED_OPEN] = {"repeated-open", 100, 100, "for a path that was just opened", nullptr,
                             "Keep the file open, or keep what was read from it."},
    [HABIT_FAILED_PATH_SEARCH] = {"failed-path-search", 1, 200,
                                  "that try a name in one wrong place after another", nullptr,
                                  "Shorten the search path, put the usual directory first, or "
                                  "remember where each name was found."},
    [HABIT_MMAP_CHURN] = {"mmap-churn", 16, 200, "that take back memory just given up", nullptr,
                          "Reuse the buffer or mapping. With glibc's malloc, raise "
                          "M_MMAP_THRESHOLD and M_TRIM_THRESHOLD."},
    [HABIT_BUSY_POLL] = {"busy-poll", 1, 500, "in a tight loop that find nothing to do", nullptr,
                         "Block until there is work: poll or epoll_wait with a time-out, or a "
                         "condition variable."},
    [HABIT_FD_LEAK] = {"fd-leak", 1, 50, "whose descriptors were still open at the end", nullptr,
                       "Close each descriptor when done with it, on error paths too."},
};

static char *describe(const struct rule *rule, const struct operation *operation) {
    struct buffer text = {};
    buffer_printf(&text, "%s %s calls %s", format_count(operation->calls).text, operation->syscall,
                  rule->evidence);
    if (rule->after_size)
        buffer_printf(&text, " %s %s", format_size(operation->bytes / operation->calls).text,
                      rule->after_size);
    if (operation->time)
        buffer_printf(&text, " (%s)", format_time(operation->time).text);
    return buffer_text(&text);
}

void findings_draw(struct profile *profile, const struct habits *habits, bool sees_closes) {
    struct cells sites = {};
    for (uint32_t i = 0; i < habits->cells.keys.count; i++) {
        const struct cell *cell = &habits->cells.items[i];
        if (cell->amount.calls >= rules[cell->key.kind].least_per_file &&
            (sees_closes || cell->key.kind != HABIT_FD_LEAK))
            cells_add_across_files(&sites, cell);
    }
    cells_sort_by_time(&sites);
    for (uint32_t i = 0; i < sites.keys.count; i++) {
        const struct cell *site = &sites.items[i];
        const struct rule *rule = &rules[site->key.kind];
        if (site->amount.calls < rule->least)
            continue;
        struct operation operation = cell_operation(site, habits->labels);
        APPEND(profile->findings, profile->finding_count,
               (struct finding){rule->kind, rule->cure, describe(rule, &operation),
                                label_text(habits->labels, site->function), operation});
    }
    cells_free(&sites);
}
