// Whether some output is what the clean runs gave, apart from what varies between them.
#pragma once

#include "base/common.h"

struct contents {
    const char *bytes;
    size_t size;
};

enum { MAX_CLEAN_RUNS = 3 };

bool contents_equal(struct contents left, struct contents right);
bool contents_are_like(struct contents seen, const struct contents *clean, size_t count);
