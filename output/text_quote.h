// The program's bytes as text that is safe to show.
#pragma once

#include "output/alphabet.h"
#include "output/text_call.h"

// As the inside of a C string. `in_brackets` also escapes '<' and '>'.
void text_append_escaped(struct buffer *out, const char *bytes, size_t length, enum hex_style hex,
                         bool in_brackets);
// The same into reserved room. Returns the end.
char *text_put_escaped(char *at, const char *bytes, size_t length, enum hex_style hex,
                       bool in_brackets);

static inline size_t text_escaped_room(size_t length) {
    return length * (sizeof "\\377" - 1) + ALPHABET_SLACK;
}

// `<name>`
void text_append_task_name(struct buffer *out, const char name[TASK_NAME_SIZE]);
