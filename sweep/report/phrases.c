#include "sweep/report/phrases.h"

#include "base/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_printable(char character) {
    return character >= ' ' && character <= '~';
}

void append_printable(struct buffer *out, const char *text) {
    for (; *text; text++)
        buffer_printf(out, is_printable(*text) ? "%c" : "\\%03o", (unsigned char)*text);
}

void append_fault(struct buffer *out, const struct trial *trial) {
    buffer_append_text(out, trial->site->syscall->name);
    if (trial->at.path) {
        buffer_append_text(out, " of ");
        append_printable(out, trial->at.path);
    }
    if (trial->error == FAULT_SHORT)
        buffer_printf(out, " is short, %" PRId64 " of %" PRId64 " bytes", trial->at.result / 2,
                      trial->at.result);
    else
        buffer_printf(out, " fails with %s", trial_fault_name(trial));
    buffer_printf(out, " (call %" PRIu64 " of %" PRIu64 ", %s)", trial->at.number_on_file,
                  *trial->at.calls_on_file, trial->persistent ? "and from then on" : "once");
}

void append_frame(struct buffer *out, const struct frame *frame) {
    if (frame->function) {
        append_printable(out, frame->function);
        buffer_append_text(out, frame->file ? " at " : " in ");
    }
    append_printable(out, frame->file     ? frame->file
                          : frame->object ? basename(frame->object)
                                          : "?");
    if (frame->file)
        buffer_printf(out, ":%" PRIu32, frame->line);
    else
        buffer_printf(out, "+0x%" PRIx64, frame->offset);
}

// Quotes that any POSIX shell reads, or $'...' for what cannot stand on one line.
static void append_shell_word(struct buffer *out, const char *word) {
    bool plain = *word;
    bool printable = true;
    for (const char *at = word; *at; at++) {
        plain &= isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at);
        printable &= is_printable(*at);
    }
    buffer_append_text(out, plain ? "" : printable ? "'" : "$'");
    for (; *word; word++) {
        if (printable)
            buffer_printf(out, *word == '\'' ? "'\\%c'" : "%c", *word);
        else if (!is_printable(*word) || strchr("'\\", *word))
            buffer_printf(out, "\\%03o", (unsigned char)*word);
        else
            buffer_append_char(out, *word);
    }
    buffer_append_text(out, plain ? "" : "'");
}

void append_reproducer(struct buffer *out, const struct sweep *sweep, const struct trial *trial) {
    const struct sweep_options *options = sweep->options;
    append_shell_word(out, program_invocation_name);
    for (size_t i = 0; i < options->environment_change_count; i++) {
        buffer_append_text(out, " -E ");
        append_shell_word(out, options->environment_changes[i]);
    }
    buffer_append_text(out, " -o /dev/null -e inject=");
    append_shell_word(out, trial->rule);
    for (char *const *word = options->tracer->command; *word; word++) {
        buffer_append_char(out, ' ');
        append_shell_word(out, *word);
    }
    if (sweep->input_file) {
        buffer_append_text(out, " <");
        append_shell_word(out, sweep->input_file);
    }
    // Programs take other paths to a terminal, and copy directly only to a file.
    if (trial->place == PLACE_STDOUT &&
        (isatty(STDOUT_FILENO) || trial->site->syscall->transfer.shape == TRANSFER_DIRECT))
        buffer_append_text(out, " >trapline.out");
}

static void append_field(struct buffer *out, const char *label, const char *text) {
    if (!*text)
        return;
    buffer_printf(out, "  %-11s", label);
    append_printable(out, text);
    buffer_append_char(out, '\n');
}

void append_evidence(struct buffer *out, const struct sweep *sweep, const struct trial *trial) {
    enum { MOST_FRAMES = 4 };
    const struct site *site = trial->site;
    append_field(out, "effect:", trial->result.difference);
    append_field(out, "stderr:", trial->result.message);
    size_t first = site_caller(site) ? site->caller : 0;
    for (size_t i = first; i < MIN(site->frame_count, first + MOST_FRAMES); i++) {
        const struct frame *frame = &site->frames[i];
        buffer_printf(out, "  %-11s", i == first ? "where:" : "");
        append_frame(out, frame);
        buffer_append_char(out, '\n');
        if (frame->function && strcmp(frame->function, "main") == 0)
            break;
    }
    buffer_append_text(out, "  reproduce: ");
    append_reproducer(out, sweep, trial);
    buffer_append_char(out, '\n');
}

void count_verdicts(const struct sweep *sweep, size_t counts[VERDICT_COUNT]) {
    memset(counts, 0, VERDICT_COUNT * sizeof *counts);
    for (size_t i = 0; i < sweep->plan.count; i++)
        counts[sweep->plan.trials[i].result.verdict]++;
}

size_t count_sites(const struct sweep *sweep) {
    size_t count = 0;
    for (size_t i = 0; i < sweep->plan.count; i++) {
        size_t first = 0;
        while (sweep->plan.trials[first].site != sweep->plan.trials[i].site)
            first++;
        count += first == i;
    }
    return count;
}
