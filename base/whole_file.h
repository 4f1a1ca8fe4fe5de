// Reading a descriptor to its end.
#pragma once

#include "base/buffer.h"

// False with errno on failure; EFBIG if there is more than `limit`.
bool read_whole_file(int fd, struct buffer *into, size_t limit);
