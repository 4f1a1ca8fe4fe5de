// What the command line says about summaries.
#pragma once

#include "summary/report/text.h"

struct summary_settings {
    struct grouping grouping; // once settled, empty only if no rows are wanted
    struct row_choice rows;   // `top` is 0 until given or settled
    bool sorts_by_bytes;
    bool counts; // strace's table
    bool profile;
    struct budget *budgets;
    size_t budget_count;
    struct file_filter *filters;
    size_t filter_count;
    bool budgets_name_sites; // a saved trace without stacks still gives their verdicts
    uint64_t interval;       // 0 if not given
    uint32_t runs;           // 0 if not given
    bool compares;           // it runs no command
    const char *compared[2];
};
