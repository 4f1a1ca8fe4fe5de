// Decodes a call as text, and checks that nothing in it could act on a terminal.
#pragma once

#include "output/text_call.h"

#include <stdlib.h>

static inline void print_call(const struct call *call, const struct text_style *style) {
    AUTO_BUFFER struct buffer line = {};
    text_append_entry(&line, call, style);
    text_append_exit(&line, call, style);
    text_append_result(&line, call, style);
    for (size_t i = 0; i < line.length; i++)
        if (line.data[i] < ' ' || line.data[i] > '~')
            abort();
}
