// The options of summaries.
#pragma once

#include "cli/options.h"

option_handler handle_sort_by, handle_summary_columns, handle_overhead, handle_by, handle_top,
    handle_budget, handle_runs, handle_interval;
// Takes the files of --compare from where a command would stand. Options may follow them.
bool take_compared_files(struct settings *settings, struct error *error);
bool settle_summary(struct settings *settings, struct error *error);

// Whether options keep some calls from the reports.
bool settings_hide_calls(const struct settings *settings);
