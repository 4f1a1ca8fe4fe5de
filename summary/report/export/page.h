// The self-contained web page, around the document of a run or a sweep.
#pragma once

#include "base/buffer.h"

// `document` must come from output/json_writer.h, which keeps it from ending its script element.
void page_append(struct buffer *out, const struct buffer *document);
// Tells the user if it fails.
bool page_write(const char *path, const struct buffer *document);
