#include "summary/report/screen.h"

#include "output/text_quote.h"

#include <sys/ioctl.h>

enum { USUAL_COLUMNS = 80, WIDEST_PROSE = 120, FEWEST_COLUMNS = 40 };

struct screen screen_on(int fd, struct buffer *out, bool bold) {
    struct screen screen = {.out = out, .bold = bold};
    struct winsize size;
    if (ioctl(fd, TIOCGWINSZ, &size) == 0) {
        screen.columns = size.ws_col ? MAX(size.ws_col, FEWEST_COLUMNS) : USUAL_COLUMNS;
        screen.lines = size.ws_row;
    }
    return screen;
}

// Nothing here stands in quotes, so they need no escape.
void append_shown(struct buffer *out, const char *name, size_t length) {
    for (const char *quote; (quote = memchr(name, '"', length)); name = quote + 1) {
        text_append_escaped(out, name, (size_t)(quote - name), HEX_NEVER, false);
        buffer_append_char(out, '"');
        length -= (size_t)(quote + 1 - name);
    }
    text_append_escaped(out, name, length, HEX_NEVER, false);
}

void screen_section(struct screen *screen) {
    if (screen->out->length)
        buffer_append_char(screen->out, '\n');
}

void screen_emphasise(struct screen *screen, bool on) {
    if (screen->bold)
        buffer_append_text(screen->out, on ? "\033[1m" : "\033[0m");
}

void screen_paragraph(struct screen *screen, const char *lead, const char *text) {
    size_t width = screen->columns ? MIN(screen->columns, WIDEST_PROSE) : USUAL_COLUMNS;
    size_t indent = strlen(lead);
    size_t room = width - MIN(indent, width / 2);
    do {
        size_t length = strlen(text);
        if (length > room) {
            const char *space = memrchr(text, ' ', room + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        buffer_printf(screen->out, "%*s%.*s\n", (int)indent, lead, (int)length, text);
        lead = "";
        text += length + strspn(text + length, " ");
    } while (*text);
}

void append_cut(struct buffer *out, const char *shown, size_t width) {
    static const char mark[] = "...";
    size_t length = strlen(shown);
    if (length > width && width >= sizeof mark) {
        size_t head = strchr(shown, '/') ? 0 : (width - strlen(mark)) / 2;
        buffer_append(out, shown, head);
        buffer_append_text(out, mark);
        shown += length - (width - strlen(mark) - head);
    }
    buffer_append_text(out, shown);
}

void screen_line(struct screen *screen, const char *lead, const char *shown) {
    buffer_append_text(screen->out, lead);
    append_cut(screen->out, shown, screen->columns ? screen->columns - strlen(lead) : SIZE_MAX);
    buffer_append_char(screen->out, '\n');
}

// As "parse (app+0x12)" and "[libc.so.6]" do, and "parse.c:12" does not.
static bool names_function(const char *line, const char *function) {
    size_t length = strlen(function);
    return strncmp(line, function, length) == 0 && (!line[length] || line[length] == ' ');
}

void append_site(struct buffer *out, const char *line, const char *function) {
    append_shown(out, line, strlen(line));
    if (function && !names_function(line, function)) {
        buffer_append_text(out, " in ");
        append_shown(out, function, strlen(function));
    }
}
