// Finds debugging information that was split from a file. It looks on this machine only.
#pragma once

#include "tracer/stack/image.h"

#include <elfutils/libdw.h>
#include <sys/types.h>

// By build ID or .gnu_debuglink, in the tracer's root and then in the task's. `path` is the path of
// `image`. Null if there is none; otherwise `*found_path` is a new string.
struct image *debug_file_find(const struct image *image, const char *path, pid_t tid,
                              char **found_path);

// The file that dwz moved shared entries to; `path` is that of the file that `dwarf` reads.
struct image *debug_file_find_shared(Dwarf *dwarf, const char *path, pid_t tid);
