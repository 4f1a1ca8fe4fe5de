// What the command line says about saved traces and exports.
#pragma once

#include "base/common.h"

struct save_settings {
    const char *load; // stands in for a command
    const char *file; // --save
};

// Whether the run goes to files of its own.
static inline bool saves_or_exports(const struct save_settings *settings) {
    return settings->file;
}
