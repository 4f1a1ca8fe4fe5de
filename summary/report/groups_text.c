// The table of --by.
#include "base/alloc.h"
#include "summary/report/text.h"

void table_key_columns(struct table *table, const struct grouping *grouping) {
    for (size_t i = 0; i < grouping->count; i++) {
        // A stack goes under its row. Its column holds only the heading, "other" and "total".
        table_column(table, COLUMN_NAMES, group_key_name(grouping->keys[i]));
        if (grouping->keys[i] == GROUP_STACK)
            table_column(table, COLUMN_LINES, "");
    }
}

void table_key(struct table *table, enum group_key key, struct group_value value) {
    if (key == GROUP_STACK)
        table_name(table, "");
    AUTO_FREE char *text = value.id             ? xasprintf("%s (%d)", value.text, value.id)
                           : value.text         ? xstrdup(value.text)
                           : key == GROUP_FILE  ? xstrdup("(no file)")
                           : key == GROUP_ERRNO ? xstrdup("(no error)")
                                                : xstrdup("(no stack)");
    table_name(table, text);
}

void table_name_other(struct table *table, uint32_t count) {
    table_name(table, format_figure("other (%s)", format_count(count).text).text);
    table_end_row(table);
}

void table_name_total(struct table *table) {
    table_name(table, "total");
    table_end_row(table);
}

static void add_totals(struct table *table, const struct totals *totals) {
    static const struct figure blank;
    table_figure(table, format_count(totals->calls));
    table_figure(table, totals->errors ? format_count(totals->errors) : format_figure("-"));
    table_figure(table, totals->calls ? format_time(totals->time) : blank);
    table_figure(table, totals->transfers ? format_size(totals->bytes) : format_figure("-"));
    table_figure(table,
                 totals->transfers ? format_size(totals_average_size(totals)) : format_figure("-"));
    table_figure(table, totals->calls ? format_time(totals_percentile(totals, 50)) : blank);
    table_figure(table, totals->calls ? format_time(totals_percentile(totals, 99)) : blank);
    table_figure(table, totals->calls ? format_time(totals->longest) : blank);
}

void groups_render(struct screen *screen, const struct groups *groups, struct row_choice choice) {
    static const char *const headings[] = {"calls", "errors", "time", "bytes",
                                           "avg",   "p50",    "p99",  "max"};
    const struct grouping *grouping = groups_grouping(groups);
    struct table table = {};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_column(&table, COLUMN_FIGURES, headings[i]);
    table_key_columns(&table, grouping);

    uint32_t count = groups_count(groups);
    uint32_t shown = MIN(count, choice.top);
    AUTO_FREE uint32_t *rows = groups_sorted(groups, choice.order);
    for (uint32_t i = 0; i < shown; i++) {
        add_totals(&table, groups_totals(groups, rows[i]));
        for (size_t key = 0; key < grouping->count; key++)
            table_key(&table, grouping->keys[key], groups_value(groups, rows[i], key));
    }
    struct totals sum = {};
    for (uint32_t i = shown; i < count; i++)
        totals_merge(&sum, groups_totals(groups, rows[i]));
    if (shown < count) {
        add_totals(&table, &sum);
        table_name_other(&table, count - shown);
    }
    for (uint32_t i = 0; i < shown; i++)
        totals_merge(&sum, groups_totals(groups, rows[i]));
    add_totals(&table, &sum);
    table_name_total(&table);
    histogram_free(&sum.durations);
    screen_section(screen);
    table_render(&table, screen);
}
