// The program's bytes as text that is safe to show.
#pragma once

#include "output/text_call.h"

// As the inside of a C string. `in_brackets` also escapes '<' and '>'.
void text_append_escaped(struct buffer *out, const char *bytes, size_t length, enum hex_style hex,
                         bool in_brackets);
// `<name>`
void text_append_task_name(struct buffer *out, const char name[TASK_NAME_SIZE]);
