#include "summary/report/count_table.h"

#include "base/alloc.h"
#include "summary/report/units.h"
#include "syscalls/arch/abi_names.h"

#include <inttypes.h>
#include <stdlib.h>

enum statistic { TOTAL, SHORTEST, LONGEST, AVERAGE, CALLS, ERRORS, NO_STATISTIC };
enum notation { PERCENT, SECONDS, MICROSECONDS, NUMBER, NUMBER_OR_BLANK, NAME };

// Every time is wall-clock time, so the wall columns differ only in their headings.
static const struct column {
    const char *heading;
    int width; // at least
    enum statistic statistic;
    enum notation notation;
} columns[] = {
    [COUNT_COLUMN_PERCENT] = {"% time", 6, TOTAL, PERCENT},
    [COUNT_COLUMN_TOTAL] = {"seconds", 11, TOTAL, SECONDS},
    [COUNT_COLUMN_SHORTEST] = {"shortest", 8, SHORTEST, SECONDS},
    [COUNT_COLUMN_LONGEST] = {"longest", 8, LONGEST, SECONDS},
    [COUNT_COLUMN_AVERAGE] = {"usecs/call", 11, AVERAGE, MICROSECONDS},
    [COUNT_COLUMN_WALL_TOTAL] = {"wall-total", 11, TOTAL, SECONDS},
    [COUNT_COLUMN_WALL_SHORTEST] = {"wall-min", 8, SHORTEST, SECONDS},
    [COUNT_COLUMN_WALL_LONGEST] = {"wall-max", 8, LONGEST, SECONDS},
    [COUNT_COLUMN_WALL_AVERAGE] = {"wall-avg", 11, AVERAGE, MICROSECONDS},
    [COUNT_COLUMN_CALLS] = {"calls", 9, CALLS, NUMBER},
    [COUNT_COLUMN_ERRORS] = {"errors", 9, ERRORS, NUMBER_OR_BLANK},
    [COUNT_COLUMN_NAME] = {"syscall", 16, NO_STATISTIC, NAME},
    [COUNT_COLUMN_NONE] = {.statistic = NO_STATISTIC},
};

const struct keyword count_column_keywords[] = {
    {"time", COUNT_COLUMN_PERCENT},
    {"time-percent", COUNT_COLUMN_PERCENT},
    {"total-time", COUNT_COLUMN_TOTAL},
    {"time-total", COUNT_COLUMN_TOTAL},
    {"min-time", COUNT_COLUMN_SHORTEST},
    {"time-min", COUNT_COLUMN_SHORTEST},
    {"shortest", COUNT_COLUMN_SHORTEST},
    {"max-time", COUNT_COLUMN_LONGEST},
    {"time-max", COUNT_COLUMN_LONGEST},
    {"longest", COUNT_COLUMN_LONGEST},
    {"avg-time", COUNT_COLUMN_AVERAGE},
    {"time-avg", COUNT_COLUMN_AVERAGE},
    {"wall-total", COUNT_COLUMN_WALL_TOTAL},
    {"total-wall", COUNT_COLUMN_WALL_TOTAL},
    {"wall-min", COUNT_COLUMN_WALL_SHORTEST},
    {"min-wall", COUNT_COLUMN_WALL_SHORTEST},
    {"wall-max", COUNT_COLUMN_WALL_LONGEST},
    {"max-wall", COUNT_COLUMN_WALL_LONGEST},
    {"wall-avg", COUNT_COLUMN_WALL_AVERAGE},
    {"avg-wall", COUNT_COLUMN_WALL_AVERAGE},
    {"calls", COUNT_COLUMN_CALLS},
    {"count", COUNT_COLUMN_CALLS},
    {"errors", COUNT_COLUMN_ERRORS},
    {"error", COUNT_COLUMN_ERRORS},
    {"name", COUNT_COLUMN_NAME},
    {"syscall", COUNT_COLUMN_NAME},
    {"syscall-name", COUNT_COLUMN_NAME},
    {"nothing", COUNT_COLUMN_NONE},
    {"none", COUNT_COLUMN_NONE},
    {},
};

static const struct count_layout usual_layout = {
    .columns = {COUNT_COLUMN_PERCENT, COUNT_COLUMN_TOTAL, COUNT_COLUMN_AVERAGE, COUNT_COLUMN_CALLS,
                COUNT_COLUMN_ERRORS, COUNT_COLUMN_NAME},
    .column_count = 6,
};

// strace also takes "time_total" for "time-total".
static bool parse_column(const char *text, enum count_column *column, struct error *error) {
    AUTO_FREE char *name = xstrdup(text);
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    unsigned value = 0;
    bool known = parse_keyword(name, count_column_keywords, &value, error);
    *column = value;
    return known;
}

bool count_layout_parse_sort_key(struct count_layout *layout, const char *text,
                                 struct error *error) {
    return parse_column(text, &layout->sort_key, error);
}

static bool has_column(const struct count_layout *layout, enum count_column column) {
    for (size_t i = 0; i < layout->column_count; i++)
        if (layout->columns[i] == column)
            return true;
    return false;
}

static bool add_column(void *context, const char *text, struct error *error) {
    struct count_layout *layout = context;
    enum count_column column;
    if (!parse_column(text, &column, error))
        return false;
    if (column == COUNT_COLUMN_NONE)
        return fail(error, "'%s' is not a column", text);
    if (has_column(layout, column))
        return fail(error, "the column '%s' is given twice", text);
    layout->columns[layout->column_count++] = column;
    return true;
}

bool count_layout_parse_columns(struct count_layout *layout, const char *text,
                                struct error *error) {
    layout->column_count = 0;
    if (!parse_list(text, ",", add_column, layout, error))
        return false;
    return has_column(layout, COUNT_COLUMN_NAME) || add_column(layout, "name", error);
}

static uint64_t statistic_of(const struct tally *tally, enum statistic statistic) {
    const uint64_t values[] = {
        [TOTAL] = tally->total,     [SHORTEST] = tally->shortest,
        [LONGEST] = tally->longest, [AVERAGE] = tally->total / MAX(tally->calls, 1),
        [CALLS] = tally->calls,     [ERRORS] = tally->errors,
        [NO_STATISTIC] = 0,
    };
    return values[statistic];
}

static int compare_rows(const void *left, const void *right, void *sort_key) {
    const struct count_row *a = left;
    const struct count_row *b = right;
    enum count_column key = *(const enum count_column *)sort_key;
    if (key == COUNT_COLUMN_NAME)
        return strcmp(a->name, b->name);
    uint64_t value_a = statistic_of(&a->tally, columns[key].statistic);
    uint64_t value_b = statistic_of(&b->tally, columns[key].statistic);
    if (value_a != value_b)
        return value_a > value_b ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

struct count_table {
    const struct count_layout *layout;
    struct count_row total;
    int widths[COUNT_COLUMN_NONE];
};

static struct figure format_cell(const struct count_table *table, const struct count_row *row,
                                 size_t position) {
    const struct column *column = &columns[table->layout->columns[position]];
    uint64_t value = statistic_of(&row->tally, column->statistic);
    switch (column->notation) {
    case PERCENT: {
        double share = (double)value / (double)MAX(table->total.tally.total, 1);
        return format_figure("%.2f", row == &table->total ? 100 : 100 * share);
    }
    case SECONDS:
        return format_figure("%.6f", (double)value / NS_PER_S);
    case MICROSECONDS:
        return format_figure("%" PRIu64, value / NS_PER_US);
    case NUMBER:
        return format_figure("%" PRIu64, value);
    case NUMBER_OR_BLANK:
        return value ? format_figure("%" PRIu64, value) : (struct figure){""};
    default:
        return format_figure("%s", row->name);
    }
}

static void append_cell(struct buffer *out, const struct count_table *table, size_t position,
                        const char *text) {
    bool is_last = position + 1 == table->layout->column_count;
    int width = table->widths[position];
    if (table->layout->columns[position] == COUNT_COLUMN_NAME)
        width = is_last ? 0 : -width;
    buffer_printf(out, "%*s%c", width, text, is_last ? '\n' : ' ');
}

static void append_row(struct buffer *out, const struct count_table *table,
                       const struct count_row *row) {
    for (size_t i = 0; i < table->layout->column_count; i++)
        append_cell(out, table, i, format_cell(table, row, i).text);
}

static void append_rule(struct buffer *out, const struct count_table *table) {
    for (size_t i = 0; i < table->layout->column_count; i++) {
        struct figure dashes = {""};
        memset(dashes.text, '-', (size_t)table->widths[i]);
        append_cell(out, table, i, dashes.text);
    }
}

static void widen(struct count_table *table, const struct count_row *row) {
    for (size_t i = 0; i < table->layout->column_count; i++) {
        int width = (int)strlen(format_cell(table, row, i).text);
        table->widths[i] = MAX(table->widths[i], width);
    }
}

static struct tally add_up(const struct count_row *rows, size_t count) {
    struct tally sum = {.shortest = UINT64_MAX};
    for (const struct count_row *row = rows; row < rows + count; row++) {
        sum.calls += row->tally.calls;
        sum.errors += row->tally.errors;
        sum.total += row->tally.total;
        sum.shortest = MIN(sum.shortest, row->tally.shortest);
        sum.longest = MAX(sum.longest, row->tally.longest);
    }
    return sum;
}

static void append_table(struct buffer *out, const struct count_row *rows, size_t count,
                         const struct count_layout *layout) {
    struct count_table table = {layout, .total = {.name = "total", .tally = add_up(rows, count)}};
    for (size_t i = 0; i < layout->column_count; i++)
        table.widths[i] = columns[layout->columns[i]].width;
    for (size_t i = 0; i < count; i++)
        widen(&table, &rows[i]);
    widen(&table, &table.total);

    for (size_t i = 0; i < layout->column_count; i++)
        append_cell(out, &table, i, columns[layout->columns[i]].heading);
    append_rule(out, &table);
    for (size_t i = 0; i < count; i++)
        append_row(out, &table, &rows[i]);
    append_rule(out, &table);
    append_row(out, &table, &table.total);
}

void count_table_render(struct buffer *out, struct sink *counts,
                        const struct count_layout *layout) {
    enum count_column sort_key = layout->sort_key;
    for (enum abi abi = 0; abi < ABI_COUNT; abi++) {
        size_t count;
        AUTO_FREE struct count_row *rows = counts_rows(counts, abi, &count);
        if (!count)
            continue;
        if (abi != ABI_64)
            buffer_printf(out, "System call usage summary for %s mode:\n", abi_mode_name(abi));
        qsort_r(rows, count, sizeof *rows, compare_rows, &sort_key);
        append_table(out, rows, count, layout->column_count ? layout : &usual_layout);
    }
}
