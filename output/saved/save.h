// Events to a saved trace.
#pragma once

#include "output/saved/format.h"

// The file is created when the run starts. `path` must outlive the sink.
struct sink *save_open(const char *path, const struct saved_scope *scope);
