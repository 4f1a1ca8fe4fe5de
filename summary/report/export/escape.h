// The program's strings inside formats that are made of lines.
#pragma once

#include "base/buffer.h"

// Appends valid UTF-8. Control characters, stray bytes and the characters in `special` read `\x3b`.
void append_escaped(struct buffer *out, const char *text, const char *special);

// The words of a command, with spaces between them, in a heap string.
char *command_text(char *const *command);

// `text`, or its start and end around "..." if it has more than `most` bytes. Cuts only between
// characters. Replaces the contents of `scratch`, and may point there.
const char *shortened(const char *text, size_t most, struct buffer *scratch);
