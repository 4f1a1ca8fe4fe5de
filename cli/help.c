#include "base/alloc.h"
#include "cli/options.h"

// make/install.mk reads this line.
#define TRAPLINE_VERSION "0.1.0"

enum { HELP_COLUMN = 28, SCREEN_WIDTH = 80 };

static const char introduction[] =
    "Usage: trapline [OPTION...] {COMMAND [ARGUMENT...] | -p PID | --load=FILE}\n"
    "Shows, counts or tampers with the system calls of a program and its children.\n"
    "\n"
    "Examples:\n"
    "  trapline ls                                  every call, on standard error\n"
    "  trapline -c make                             a table of calls, errors and time\n"
    "  trapline -Z -e trace=%file ./app             the files that it cannot open\n"
    "  trapline -Tk -e trace=fsync -o log ./app     who syncs, and for how long\n"
    "  trapline --profile ./app                     why it is slow\n"
    "  trapline -e inject=write:error=ENOSPC ./app  what it does on a full disk\n"
    "  trapline --sweep ./app                       which I/O errors it mishandles\n";

static void append_described(struct buffer *out, const struct option_row *row) {
    size_t start = out->length;
    buffer_append_text(out, "  ");
    if (row->letter)
        buffer_printf(out, "-%c%s", row->letter, row->names[0] ? ", " : " ");
    if (row->names[0])
        buffer_printf(out, "--%s", row->names[0]);
    if (option_needs_argument(row))
        buffer_printf(out, "%s%s", row->names[0] ? "=" : "", row->argument);
    int used = (int)(out->length - start);
    buffer_printf(out, "%*s%s\n", MAX(HELP_COLUMN - used, 1), "", row->help);
}

// Several to a line, each by its shortest spelling.
static void append_rare(struct buffer *out, const struct option_row *row,
                        const struct option_row *end) {
    size_t line_start = out->length;
    for (; row < end; row++) {
        if (!row->rare)
            continue;
        AUTO_FREE char *spelling =
            row->letter ? xasprintf("-%c", row->letter) : xasprintf("--%s", row->names[0]);
        if (out->length - line_start + 1 + strlen(spelling) > SCREEN_WIDTH) {
            buffer_append_char(out, '\n');
            line_start = out->length;
        }
        buffer_printf(out, "%s%s", out->length == line_start ? "  " : " ", spelling);
    }
    if (out->length > line_start)
        buffer_append_char(out, '\n');
}

struct buffer help_text(void) {
    struct buffer out = {};
    buffer_append_text(&out, introduction);
    const struct option_row *end = option_rows + option_row_count;
    for (const struct option_row *row = option_rows; row < end;) {
        buffer_printf(&out, "\n%s:\n", row->group);
        const struct option_row *first = ++row;
        for (; row < end && !row->group; row++)
            if (!row->rare)
                append_described(&out, row);
        append_rare(&out, first, row);
    }
    buffer_append_text(&out, "\n`man trapline` describes every option.\n");
    return out;
}

struct buffer version_text(void) {
    struct buffer out = {};
    buffer_append_text(&out, "trapline " TRAPLINE_VERSION "\n");
    return out;
}
