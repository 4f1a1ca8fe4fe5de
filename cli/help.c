#include "cli/options.h"

#ifndef TRAPLINE_VERSION
#define TRAPLINE_VERSION "0.1.0"
#endif

enum { HELP_COLUMN = 28, SCREEN_WIDTH = 80 };

static const char introduction[] =
    "Usage: trapline [OPTION...] COMMAND [ARGUMENT...]\n"
    "       trapline [OPTION...] -p PID\n"
    "Shows, counts or tampers with the system calls of a program and its children.\n"
    "\n"
    "Examples:\n"
    "  trapline ls                                  every call, on standard error\n"
    "  trapline -c make                             a table of calls, errors and time\n"
    "  trapline -Z -e trace=%file ./app             the files that it cannot open\n"
    "  trapline -Tk -e trace=fsync -o log ./app     who syncs, and for how long\n"
    "  trapline -e inject=write:error=ENOSPC ./app  what it does on a full disk\n"
    "  trapline -c -p 1234                          a running process, until Ctrl-C\n";

static void append_spelling(struct buffer *out, const struct option_row *row) {
    buffer_append_text(out, "  ");
    if (row->letter)
        buffer_printf(out, "-%c%s", row->letter, row->names[0] ? ", " : " ");
    if (row->names[0])
        buffer_printf(out, "--%s", row->names[0]);
    if (row->argument && !option_argument_is_optional(row))
        buffer_printf(out, "%s%s", row->names[0] ? "=" : "", row->argument);
}

static void append_described(struct buffer *out, const struct option_row *row) {
    size_t start = out->length;
    append_spelling(out, row);
    int used = (int)(out->length - start);
    for (const char *line = row->help; *line; used = 0) {
        if (used >= HELP_COLUMN) {
            buffer_append_char(out, '\n');
            used = 0;
        }
        int length = (int)strcspn(line, "\n");
        buffer_printf(out, "%*s%.*s\n", HELP_COLUMN - used, "", length, line);
        line += length + (line[length] == '\n');
    }
}

// Several to a line.
static void append_rare(struct buffer *out, const struct option_row *row,
                        const struct option_row *end) {
    size_t line_start = out->length;
    for (; row < end; row++) {
        if (row->help)
            continue;
        AUTO_BUFFER struct buffer spelling = {0};
        append_spelling(&spelling, row);
        spelling.length -= spelling.data[spelling.length - 1] == ' ';
        if (out->length - line_start + spelling.length > SCREEN_WIDTH) {
            buffer_append_char(out, '\n');
            line_start = out->length;
        }
        buffer_append(out, spelling.data, spelling.length);
    }
    if (out->length > line_start)
        buffer_append_char(out, '\n');
}

void help_render(struct buffer *out) {
    buffer_append_text(out, introduction);
    const struct option_row *end = option_rows + option_row_count;
    for (const struct option_row *row = option_rows; row < end;) {
        buffer_printf(out, "\n%s:\n", row->group);
        const struct option_row *first = ++row;
        for (; row < end && !row->group; row++)
            if (row->help)
                append_described(out, row);
        append_rare(out, first, row);
    }
    buffer_append_text(out, "\nOptions without a description mean what they do in strace.\n");
}

void version_render(struct buffer *out) {
    buffer_append_text(out, "trapline " TRAPLINE_VERSION "\n");
}
