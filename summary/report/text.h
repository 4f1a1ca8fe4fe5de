// Summaries as text.
#pragma once

#include "summary/budget.h"
#include "summary/comparison.h"
#include "summary/intervals.h"
#include "summary/profile/profile.h"
#include "summary/report/table.h"

struct row_choice {
    enum group_order order;
    uint32_t top; // more rows than this share one named "other"
};

void groups_render(struct screen *screen, const struct groups *groups, struct row_choice choice);
void runs_render(struct screen *screen, const struct stored *runs, struct row_choice choice);
void comparison_render(struct screen *screen, const struct comparison *comparison, uint32_t top);
void profile_render(struct screen *screen, const struct profile *profile);
void budget_render(struct screen *screen, const struct budget_result *result);
// Stands in for the budgets. `filter` is the name of one that matched no call, or null for all.
void unmatched_filter_render(struct screen *screen, const char *filter);
// `fit` keeps it within the screen's lines.
void interval_render(struct screen *screen, const struct interval *interval,
                     struct row_choice choice, bool fit);

// For the tables among these: the columns that name a row, which come last.
void table_key_columns(struct table *table, const struct grouping *grouping);
void table_key(struct table *table, enum group_key key, struct group_value value);
void table_name_other(struct table *table, uint32_t count);
void table_name_total(struct table *table);
