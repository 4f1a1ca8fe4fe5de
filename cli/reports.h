// Turns settings into the sinks of a run, and prints their reports at its end.
#pragma once

#include "cli/run.h"

// Appends a report to `out`. Takes the wait status that the run would end with, and returns the one
// to use.
typedef int report_printer(struct sink *sink, const struct settings *settings,
                           const struct run_end *end, int status, struct buffer *out);

struct report {
    struct sink *sink;
    struct detail needs;
    report_printer *print;                // null if the sink writes for itself
    bool only_counts, ignores_file_kinds; // see tracer_config
};

struct reports {
    const struct settings *settings;
    struct text_destination destination;
    struct report *items;
    size_t count;
    struct stored earlier_runs; // for --runs
};

// Opens every report that the settings ask for. `reports` must outlive the observer, which owns the
// sinks and the destination's descriptor.
struct observer reports_open(struct reports *reports, const struct settings *settings,
                             struct text_destination destination);
void reports_free(struct reports *reports);

// For the functions that reports_open calls, one for each kind of report.
void reports_add(struct reports *reports, struct report report);
void reports_add_trace(struct reports *reports); // always the first
void reports_add_summaries(struct reports *reports);
void reports_add_files(struct reports *reports); // saved traces and exports

// What must be collected to show calls as the options ask.
struct detail trace_needs(const struct settings *settings);
