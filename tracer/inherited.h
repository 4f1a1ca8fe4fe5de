// Our own descriptors that the command inherits too: those without FD_CLOEXEC.
#pragma once

#include "base/common.h"

#include <sys/stat.h>

// True also when there is no way to tell.
bool is_inherited_file(const struct stat *file);

// Lets go of them, so that closing them is up to the command.
void release_inherited_descriptors(bool keep_stderr, int keep);
