// The tables of --runs and --compare.
#include "base/alloc.h"
#include "summary/report/text.h"

#include <math.h>

static const char *const run_time_words[RUN_TIME_COUNT] = {"wall", "user", "system"};

static uint64_t whole(double value) {
    return (uint64_t)(fmin(value, (double)INT64_MAX) + 0.5);
}

static struct figure format_quantity(enum quantity quantity, double value) {
    if (quantity == QUANTITY_SECONDS)
        return format_time(whole(value * NS_PER_S));
    if (quantity == QUANTITY_BYTES)
        return format_size(whole(value));
    bool has_fraction = value < 100 && fabs(value - round(value)) >= 0.05;
    return has_fraction ? format_figure("%.1f", value) : format_count(whole(value));
}

static struct figure format_deviation(enum quantity quantity, struct measure measure) {
    return format_figure("+-%s", format_quantity(quantity, sqrt(measure.variance)).text);
}

static void add_keys(struct table *table, const struct stored *stored, uint32_t row) {
    const char *texts[GROUP_KEY_COUNT];
    stored_row_texts(stored, row, texts);
    for (size_t i = 0; i < stored->grouping.count; i++)
        table_key(table, stored->grouping.keys[i], (struct group_value){.text = texts[i]});
}

static struct stored_row sum_of(const struct stored *stored, const uint32_t *rows, uint32_t first) {
    struct stored_row sum = {};
    for (uint32_t i = first; i < stored->keys.count; i++)
        stored_row_add(&sum, &stored->rows[rows[i]]);
    return sum;
}

static void add_means(struct table *table, const struct stored_row *row) {
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        struct measure measure = row->of[quantity];
        bool always = quantity == QUANTITY_CALLS || quantity == QUANTITY_SECONDS;
        table_figure(table, measure.mean > 0 || always ? format_quantity(quantity, measure.mean)
                                                       : format_figure("-"));
        table_figure(table, measure.variance > 0 ? format_deviation(quantity, measure)
                                                 : (struct figure){""});
    }
}

void runs_render(struct screen *screen, const struct stored *runs, struct row_choice choice) {
    screen_section(screen);
    buffer_printf(screen->out, "Mean and standard deviation of %u runs\n", runs->runs);
    for (enum run_time time = 0; time < RUN_TIME_COUNT; time++)
        buffer_printf(screen->out, "%s %s %s%s", run_time_words[time],
                      format_quantity(QUANTITY_SECONDS, runs->times[time].mean).text,
                      format_deviation(QUANTITY_SECONDS, runs->times[time]).text,
                      time + 1 < RUN_TIME_COUNT ? "   " : "\n\n");
    struct table table = {};
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        table_column(&table, COLUMN_FIGURES,
                     quantity == QUANTITY_SECONDS ? "time" : quantity_names[quantity].mean);
        table_column(&table, COLUMN_FIGURES, "stddev");
    }
    table_key_columns(&table, &runs->grouping);
    AUTO_FREE uint32_t *rows = stored_sorted(runs, choice.order);
    uint32_t shown = MIN(runs->keys.count, choice.top);
    for (uint32_t i = 0; i < shown; i++) {
        add_means(&table, &runs->rows[rows[i]]);
        add_keys(&table, runs, rows[i]);
    }
    if (shown < runs->keys.count) {
        struct stored_row other = sum_of(runs, rows, shown);
        add_means(&table, &other);
        table_name_other(&table, runs->keys.count - shown);
    }
    add_means(&table, &runs->total);
    table_name_total(&table);
    table_render(&table, screen);
}

static struct figure format_pair(enum quantity quantity, double before, double after) {
    struct figure first = format_quantity(quantity, before);
    if (before == after)
        return first;
    return format_figure("%s -> %s", first.text, format_quantity(quantity, after).text);
}

static struct figure format_change(double before, double after) {
    if (before <= 0 || after <= 0)
        return format_figure("%s", before > 0 ? "gone" : after > 0 ? "new" : "");
    if (after >= 10 * before)
        return format_figure("x%.0f", after / before);
    double percent = 100 * (after - before) / before;
    return percent < -99 ? format_figure("%.1f%%", fmax(percent, -99.9))
                         : format_figure("%+.0f%%", percent);
}

static const char *judge(const struct comparison *comparison, struct measure before,
                         struct measure after) {
    enum significance significance = comparison_significance(comparison, before, after);
    if (significance == BEYOND_NOISE)
        return after.mean < before.mean ? "faster" : "slower";
    return significance == WITHIN_NOISE ? "noise" : "";
}

// Errors and bytes take room only if they changed.
static void add_changes(struct table *table, const struct comparison *comparison,
                        const struct stored_row *before, const struct stored_row *after) {
    static const enum quantity counts[] = {QUANTITY_CALLS, QUANTITY_ERRORS, QUANTITY_BYTES};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        double a = before->of[counts[i]].mean;
        double b = after->of[counts[i]].mean;
        table_figure(table, a != b || counts[i] == QUANTITY_CALLS ? format_pair(counts[i], a, b)
                                                                  : (struct figure){""});
    }
    struct measure a = before->of[QUANTITY_SECONDS];
    struct measure b = after->of[QUANTITY_SECONDS];
    table_figure(table, format_pair(QUANTITY_SECONDS, a.mean, b.mean));
    table_figure(table, format_change(a.mean, b.mean));
    table_figure(table, format_figure("%s", judge(comparison, a, b)));
}

static void render_run_times(struct screen *screen, const struct comparison *comparison) {
    for (enum run_time time = 0; time < RUN_TIME_COUNT; time++) {
        struct measure a = comparison->before->times[time];
        struct measure b = comparison->after->times[time];
        const char *verdict = judge(comparison, a, b);
        if (a.mean > 0 || b.mean > 0)
            buffer_printf(screen->out, "%-6s %18s %7s%s%s\n", run_time_words[time],
                          format_pair(QUANTITY_SECONDS, a.mean, b.mean).text,
                          format_change(a.mean, b.mean).text, *verdict ? "  " : "", verdict);
    }
}

void comparison_render(struct screen *screen, const struct comparison *comparison, uint32_t top) {
    static const char *const headings[] = {"calls", "errors", "bytes", "time", "change", ""};
    const struct stored *before = comparison->before;
    const struct stored *after = comparison->after;
    render_run_times(screen, comparison);
    struct table table = {};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_column(&table, COLUMN_FIGURES, headings[i]);
    table_key_columns(&table, &before->grouping);
    uint32_t shown = MIN(before->keys.count, top);
    for (uint32_t i = 0; i < shown; i++) {
        uint32_t row = comparison->order[i];
        add_changes(&table, comparison, &before->rows[row], &after->rows[row]);
        add_keys(&table, before, row);
    }
    if (shown < before->keys.count) {
        struct stored_row others[] = {sum_of(before, comparison->order, shown),
                                      sum_of(after, comparison->order, shown)};
        add_changes(&table, comparison, &others[0], &others[1]);
        table_name_other(&table, before->keys.count - shown);
    }
    add_changes(&table, comparison, &before->total, &after->total);
    table_name_total(&table);
    screen_section(screen);
    table_render(&table, screen);
    if (before->runs < 2 || after->runs < 2) {
        screen_section(screen);
        screen_paragraph(screen, "",
                         "To tell changes in time from noise, write both with --runs=5.");
    }
}
