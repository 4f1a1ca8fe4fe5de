#include "base/alloc.h"
#include "sweep/report/report.h"

#include <inttypes.h>
#include <stdlib.h>

struct line {
    const struct frame *frame;
    bool tried;
};

static int compare_lines(const void *left_pointer, const void *right_pointer) {
    const struct frame *left = ((const struct line *)left_pointer)->frame;
    const struct frame *right = ((const struct line *)right_pointer)->frame;
    int order = strcmp(left->file, right->file);
    return order ? order : (left->line > right->line) - (left->line < right->line);
}

static void add_line(struct line **lines, size_t *count, const struct site *site, bool tried) {
    const struct frame *caller = site_caller(site);
    // The format has no way to escape a name.
    if (caller && caller->file && caller->line && !strpbrk(caller->file, "\r\n"))
        APPEND(*lines, *count, (struct line){caller, tried});
}

// Returns the end of the file's lines.
static const struct line *append_file(struct buffer *out, const struct line *line,
                                      const struct line *end) {
    const char *file = line->frame->file;
    size_t found = 0;
    size_t hit = 0;
    buffer_printf(out, "TN:sweep\nSF:%s\n", file);
    while (line < end && strcmp(line->frame->file, file) == 0) {
        const struct line *first = line;
        size_t runs = 0;
        for (; line < end && compare_lines(first, line) == 0; line++)
            runs += line->tried;
        buffer_printf(out, "DA:%" PRIu32 ",%zu\n", first->frame->line, runs);
        found++;
        hit += runs != 0;
    }
    buffer_printf(out, "LF:%zu\nLH:%zu\nend_of_record\n", found, hit);
    return line;
}

void sweep_render_lcov(struct buffer *out, const struct sweep *sweep) {
    AUTO_FREE struct line *lines = nullptr;
    size_t count = 0;
    for (const struct opportunity *each = sweep->catalog->first; each; each = each->next)
        add_line(&lines, &count, each->site, false);
    for (size_t i = 0; i < sweep->plan.count; i++) {
        const struct trial *trial = &sweep->plan.trials[i];
        add_line(&lines, &count, trial->site, trial->result.verdict != VERDICT_NOT_REACHED);
    }
    if (!count)
        return;
    qsort(lines, count, sizeof *lines, compare_lines);
    for (const struct line *line = lines; line < lines + count;)
        line = append_file(out, line, lines + count);
}
