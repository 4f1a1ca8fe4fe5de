// Colours trace text that has been written, so that uncoloured output pays nothing.
#pragma once

#include "base/buffer.h"

enum ink {
    INK_SYSCALL,
    INK_ARGUMENT_NAME,
    INK_VALUE,
    INK_FUNCTION,
    INK_CONSTANT,
    INK_COMMENT,
    INK_PUNCTUATION,
    INK_RESULT,
    INK_ERROR,
    INK_COUNT,
};

// The parameters of an SGR sequence for each ink.
struct palette {
    char codes[INK_COUNT][32];
};

// The default colours, changed by "KEY=CODES:..." as in STRACE_COLORS, which may be null. What
// makes no sense there is ignored.
void palette_load(struct palette *palette, const char *changes);

// Each recolours `out` from `start` on, and returns how many bytes that added.
size_t paint_whole(struct buffer *out, size_t start, const struct palette *palette, enum ink ink);
// `named`: the text starts with the name of a call.
size_t paint_values(struct buffer *out, size_t start, const struct palette *palette, bool named);
