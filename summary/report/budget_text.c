// The lines of --budget.
#include "summary/report/text.h"

// Sizes are exact, since a limit may be missed by one byte.
static struct figure format_spent(enum metric metric, uint64_t spent) {
    return metric == METRIC_TIME ? format_time(spent) : format_count(spent);
}

void budget_render(struct screen *screen, const struct budget_result *result) {
    const struct budget *budget = result->budget;
    struct figure spent = format_spent(budget->metric, result->spent);
    const char *unit = metric_name(budget->metric);
    if (!result->met)
        screen_emphasise(screen, true);
    buffer_printf(screen->out, "budget %s: %s (%s", result->met ? "met" : "BROKEN", budget->text,
                  spent.text);
    if (budget->metric != METRIC_TIME)
        buffer_printf(screen->out, " %.*s", (int)strlen(unit) - (result->spent == 1), unit);
    buffer_append_text(screen->out, ")\n");
    if (result->met)
        return;
    screen_emphasise(screen, false);
    for (size_t i = 0; i < result->worst_count; i++) {
        const struct budget_site *site = &result->worst[i];
        AUTO_BUFFER struct buffer text = {};
        append_site(&text, site->line, site->function);
        screen_line(screen,
                    format_figure("%12s  ", format_spent(budget->metric, site->spent).text).text,
                    buffer_text(&text));
    }
}

void unmatched_filter_render(struct screen *screen, const char *filter) {
    if (!filter) {
        screen_paragraph(screen, "budget BROKEN: ",
                         "no call matched -P, --path-glob or --trace-fds, so nothing was measured");
        return;
    }
    AUTO_BUFFER struct buffer shown = {};
    append_shown(&shown, filter, strlen(filter));
    screen_line(screen, "budget BROKEN: no call matched ", buffer_text(&shown));
}
