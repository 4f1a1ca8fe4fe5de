// The options of summaries.
#pragma once

#include "cli/options.h"

option_handler handle_sort_by, handle_summary_columns, handle_overhead;
bool settle_summary(struct settings *settings, struct error *error);
