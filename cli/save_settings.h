// What the command line says about saved traces and exports.
#pragma once

#include "output/saved/load.h"
#include "summary/report/export/export.h"

struct save_settings {
    const char *load;          // stands in for a command
    struct saved_trace *trace; // that file, opened; null leaves that to the run
    const char *file;          // --save
    struct export_request *exports;
    size_t export_count;
    enum weight weight;
    bool weight_given;
};

// Whether the run goes to files of its own.
static inline bool saves_or_exports(const struct save_settings *settings) {
    return settings->file || settings->export_count;
}
