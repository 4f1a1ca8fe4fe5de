// Questions about files that options name, and that need not exist yet.
#pragma once

#include "base/diag.h"

// As realpath, but only the directory must exist.
char *real_path_to_be(const char *path);

// Whether the file could be written, or created. Changes nothing.
bool check_writable(const char *path, struct error *error);

// Whether both are, or would become, one regular file.
bool is_same_file(const char *one, const char *other);
