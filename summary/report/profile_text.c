// The screen of --profile.
#include "base/alloc.h"
#include "summary/report/text.h"

enum { BAR_WIDTH = 40, MOST_OPERATIONS = 6, MOST_IDLE_CALLS = 3 };

static double share_of(const struct profile *profile, uint64_t time) {
    return (double)MIN(time, profile->busy_time) / (double)MAX(profile->busy_time, 1);
}

static bool is_visible(const struct profile *profile, uint64_t time) {
    return share_of(profile, time) >= 0.005;
}

static void render_usage(struct screen *screen, const struct profile *profile) {
    buffer_printf(screen->out, "wall %s", format_time(profile->wall).text);
    if (profile->has_usage)
        buffer_printf(screen->out, "   user %s   system %s   peak memory %s",
                      format_time(profile->user).text, format_time(profile->system).text,
                      format_size(profile->peak_resident_bytes).text);
    buffer_append_char(screen->out, '\n');
}

static void render_split(struct screen *screen, const struct profile *profile) {
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        uint64_t time = profile->split[activity];
        if (!is_visible(profile, time))
            continue;
        double share = share_of(profile, time);
        buffer_printf(screen->out, "  %-11s %7s %3.0f%% ", activity_name(activity),
                      format_time(time).text, 100 * share);
        for (unsigned i = 0; i < share * BAR_WIDTH; i++)
            buffer_append_char(screen->out, '#');
        buffer_append_char(screen->out, '\n');
    }
}

static void render_threads(struct screen *screen, const struct profile *profile) {
    if (profile->busy_threads + profile->idle_threads < 2)
        return;
    AUTO_BUFFER struct buffer text = {};
    buffer_printf(&text, "%s busy thread%s", format_count(profile->busy_threads).text,
                  profile->busy_threads == 1 ? "" : "s");
    if (profile->mutual_waits > profile->busy_time / 10)
        buffer_printf(&text, " (not counted: %s of waiting for others)",
                      format_time(profile->mutual_waits).text);
    if (profile->idle_threads)
        buffer_printf(&text, "; %s idle and left out", format_count(profile->idle_threads).text);
    const char *separator = ":";
    for (size_t i = 0; i < MIN(profile->idle_count, MOST_IDLE_CALLS); i++)
        if (profile->idle[i].syscall) {
            buffer_printf(&text, "%s %s in %s", separator,
                          format_count(profile->idle[i].count).text, profile->idle[i].syscall);
            separator = ",";
        }
    screen_paragraph(screen, "  ", buffer_text(&text));
}

static void render_operations(struct screen *screen, const struct profile *profile) {
    struct table table = {};
    table_column(&table, COLUMN_FIGURES, "time");
    table_column(&table, COLUMN_FIGURES, "share");
    table_column(&table, COLUMN_FIGURES, "calls");
    table_column(&table, COLUMN_FIGURES, "bytes");
    table_column(&table, COLUMN_NAMES, "syscall");
    table_column(&table, COLUMN_NAMES, "file");
    table_column(&table, COLUMN_NAMES, "line");
    for (size_t i = 0; i < MIN(profile->operation_count, MOST_OPERATIONS); i++) {
        const struct operation *operation = &profile->operations[i];
        if (i && !is_visible(profile, operation->time))
            break;
        table_figure(&table, format_time(operation->time));
        table_figure(&table, format_figure("%.0f%%", 100 * share_of(profile, operation->time)));
        table_figure(&table, format_count(operation->calls));
        table_figure(&table,
                     operation->bytes ? format_size(operation->bytes) : (struct figure){""});
        table_name(&table, operation->syscall);
        struct figure many = format_figure("(%s files)", format_count(operation->file_count).text);
        table_name(&table, operation->file_count > 1 ? many.text
                           : operation->file         ? operation->file
                                                     : "");
        table_name(&table, operation->line ? operation->line : "");
    }
    screen_section(screen);
    table_render(&table, screen);
}

static void render_finding(struct screen *screen, const struct finding *finding) {
    const struct operation *operation = &finding->operation;
    AUTO_BUFFER struct buffer text = {};
    buffer_printf(&text, "%s: ", finding->kind);
    screen_section(screen);
    screen_emphasise(screen, true);
    screen_paragraph(screen, buffer_text(&text), finding->evidence);
    screen_emphasise(screen, false);
    if (operation->file) {
        text.length = 0;
        append_shown(&text, operation->file, strlen(operation->file));
        if (operation->file_count > 1)
            buffer_printf(&text, " and %s more", format_count(operation->file_count - 1).text);
        screen_line(screen, "  file  ", buffer_text(&text));
    }
    if (operation->line) {
        text.length = 0;
        append_site(&text, operation->line, finding->function);
        screen_line(screen, "  line  ", buffer_text(&text));
    }
    screen_paragraph(screen, "  cure  ", finding->cure);
}

static bool is_first_of_its_kind(const struct profile *profile, size_t index) {
    size_t first = 0;
    while (profile->findings[first].kind != profile->findings[index].kind)
        first++;
    return first == index;
}

// Each kind is shown once, from its costliest line, so that the screen holds them all.
static void render_findings(struct screen *screen, const struct profile *profile) {
    size_t left_out = 0;
    for (size_t i = 0; i < profile->finding_count; i++)
        if (is_first_of_its_kind(profile, i))
            render_finding(screen, &profile->findings[i]);
        else
            left_out++;
    if (left_out || !profile->finding_count)
        screen_section(screen);
    if (left_out)
        buffer_printf(screen->out, "%zu more of the same, from other lines; --json lists them.\n",
                      left_out);
    if (!profile->finding_count)
        buffer_append_text(screen->out, "No findings.\n");
}

void profile_render(struct screen *screen, const struct profile *profile) {
    screen_section(screen);
    screen_emphasise(screen, true);
    screen_paragraph(screen, "", profile->verdict);
    screen_emphasise(screen, false);
    render_usage(screen, profile);
    screen_section(screen);
    render_split(screen, profile);
    render_threads(screen, profile);
    render_operations(screen, profile);
    render_findings(screen, profile);
    for (size_t i = 0; i < profile->note_count; i++)
        screen_paragraph(screen, "Note: ", profile->notes[i]);
}
