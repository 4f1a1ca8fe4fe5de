// What the command line says about saved traces and exports.
#pragma once

#include "summary/report/export/export.h"

struct save_settings {
    const char *load; // stands in for a command
    const char *file; // --save
    struct export_request *exports;
    size_t export_count;
    enum weight weight;
    bool weight_given;
};

// Whether the run goes to files of its own.
static inline bool saves_or_exports(const struct save_settings *settings) {
    return settings->file || settings->export_count;
}

static inline size_t count_exports(const struct save_settings *settings,
                                   enum export_format format) {
    size_t count = 0;
    for (size_t i = 0; i < settings->export_count; i++)
        count += settings->exports[i].format == format;
    return count;
}
