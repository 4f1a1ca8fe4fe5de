// Text for people, fitted to a terminal.
#pragma once

#include "base/buffer.h"

struct screen {
    struct buffer *out;
    unsigned columns, lines; // 0 unless it is a terminal; then nothing is cut
    bool bold;               // may use escape sequences for emphasis
};

struct screen screen_on(int fd, struct buffer *out, bool bold);

// The program's bytes, as ASCII that cannot act on a terminal.
void append_shown(struct buffer *out, const char *name, size_t length);

// Starts a part of the report, with an empty line after any earlier one.
void screen_section(struct screen *screen);
void screen_emphasise(struct screen *screen, bool on);
// Our own words, wrapped. Lines after the first line up behind `lead`.
void screen_paragraph(struct screen *screen, const char *lead, const char *text);
// A line of text that append_shown made. It is cut to fit.
void screen_line(struct screen *screen, const char *lead, const char *shown);
// Appends at most `width` characters, leaving out a path's start or another name's middle.
void append_cut(struct buffer *out, const char *shown, size_t width);
// "app.c:12 in parse", as append_shown would. The function is left out if the line names it.
void append_site(struct buffer *out, const char *line, const char *function);
