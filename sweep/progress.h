// Shows on standard error how far a sweep has come.
#pragma once

#include "base/common.h"

struct progress {
    bool terminal, logged;
    bool visible; // a line stands on the terminal
    uint64_t next_time;
};

// On a terminal one line is redrawn. Elsewhere, if `logged`, a line is added now and then.
struct progress progress_start(bool logged);
void progress_show(struct progress *progress, const char *stage, size_t done, size_t count);
void progress_clear(struct progress *progress);
