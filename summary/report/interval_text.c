// The screen of --interval.
#include "summary/report/text.h"

static struct figure format_cpu(const struct interval *interval, bool known, uint64_t cpu) {
    return known ? format_figure("%.0f%%", 100 * (double)cpu / (double)MAX(interval->length, 1))
                 : format_figure("-");
}

static void render_heading(struct screen *screen, const struct interval *interval) {
    struct buffer *out = screen->out;
    screen_emphasise(screen, true);
    buffer_printf(out, "%.2fs to %.2fs", (double)interval->start / NS_PER_S,
                  (double)(interval->start + interval->length) / NS_PER_S);
    screen_emphasise(screen, false);
    if (interval->is_last) {
        buffer_append_text(out, "   the end\n");
        return;
    }
    buffer_printf(out, "   CPU %s   resident %s   %zu thread%s",
                  format_cpu(interval, interval->has_cpu, interval->cpu).text,
                  format_size(interval->resident_bytes).text, interval->thread_count,
                  interval->thread_count == 1 ? "" : "s");
    if (interval->process_count > 1)
        buffer_printf(out, " in %zu processes", interval->process_count);
    buffer_append_char(out, '\n');
}

static void render_threads(struct screen *screen, const struct interval *interval) {
    struct table table = {};
    table_column(&table, COLUMN_FIGURES, "tid");
    table_column(&table, COLUMN_FIGURES, "CPU");
    table_column(&table, COLUMN_NAMES, "thread");
    table_column(&table, COLUMN_NAMES, "in");
    table_column(&table, COLUMN_FIGURES, "for");
    table_column(&table, COLUMN_NAMES, "file");
    table_column(&table, COLUMN_LINES, "");
    for (size_t i = 0; i < interval->thread_count; i++) {
        const struct thread_view *thread = &interval->threads[i];
        table_figure(&table, format_figure("%d", thread->party.tid));
        table_figure(&table, format_cpu(interval, thread->has_cpu, thread->cpu));
        table_name(&table, thread->party.name);
        table_name(&table, thread->syscall ? thread->syscall : "-");
        table_figure(&table,
                     thread->syscall ? format_time(thread->blocked_for) : (struct figure){""});
        table_name(&table, thread->file ? thread->file : "");
        bool repeats = i && thread->stack == thread[-1].stack;
        table_name(&table, !thread->stack ? "" : repeats ? "(the same stack)" : thread->stack);
    }
    if (interval->thread_count)
        screen_section(screen);
    table_render(&table, screen);
}

// The last line of the screen stays free for the cursor.
static void cut_to_screen(struct screen *screen) {
    struct buffer *out = screen->out;
    size_t lines = 0;
    size_t kept = 0;
    for (size_t at = 0; at < out->length; at++)
        if (out->data[at] == '\n' && ++lines + 2 <= screen->lines)
            kept = at + 1;
    if (lines < screen->lines)
        return;
    out->length = kept;
    screen_emphasise(screen, false);
    buffer_printf(out, "(%zu more lines)\n", lines + 2 - screen->lines);
}

void interval_render(struct screen *screen, const struct interval *interval,
                     struct row_choice choice, bool fit) {
    fit &= screen->lines > 2;
    if (fit)
        choice.top = MIN(choice.top, screen->lines / 4);
    render_heading(screen, interval);
    if (groups_count(interval->groups))
        groups_render(screen, interval->groups, choice);
    render_threads(screen, interval);
    if (fit)
        cut_to_screen(screen);
}
