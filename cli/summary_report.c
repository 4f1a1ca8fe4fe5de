// Wires the summaries that the settings ask for, and prints them.
#include "cli/summary_report.h"

#include "base/alloc.h"
#include "base/whole_file.h"
#include "cli/reports.h"
#include "output/fanout.h"
#include "output/writer.h"
#include "summary/report/document.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct summaries {
    struct sink sink;
    const struct settings *settings;
    struct reports *reports; // null if nothing is printed
    struct sink *all;
    struct sink *groups, *profile, *budgets; // each may be null
    struct run_facts facts;
    uint64_t start;
    struct writer intervals;
    bool drawn;
};

static void summaries_consume(struct sink *sink, const struct event *event) {
    struct summaries *self = CONTAINER_OF(sink, struct summaries, sink);
    if (UNLIKELY(event->kind == EVENT_RUN_START)) {
        self->start = event->run->start;
        self->facts.command = event->run->command;
        self->facts.started = self->start + (uint64_t)event->run->realtime_offset;
    } else if (UNLIKELY(event->kind == EVENT_RUN_END)) {
        self->facts.wall = event->time - MIN(event->time, self->start);
        self->facts.end = *event->run_end;
    }
    sink_send(self->all, event);
}

static bool summaries_flush(struct sink *sink) {
    return !CONTAINER_OF(sink, struct summaries, sink)->intervals.failed;
}

static bool summaries_close(struct sink *sink) {
    struct summaries *self = CONTAINER_OF(sink, struct summaries, sink);
    bool succeeded = self->all->close(self->all) && !self->intervals.failed;
    buffer_free(&self->intervals.buffer);
    free(self);
    return succeeded;
}

static struct summaries *summaries_new(const struct settings *settings) {
    struct summaries *self = NEW(struct summaries);
    self->sink = (struct sink){summaries_consume, summaries_flush, summaries_close};
    self->settings = settings;
    return self;
}

static struct screen screen_for(const struct summaries *self, struct buffer *out) {
    return screen_on(self->reports->destination.fd, out, self->settings->text.colour);
}

static void print_interval(void *context, const struct interval *interval) {
    struct summaries *self = context;
    const struct settings *settings = self->settings;
    if (interval->is_last && self->drawn && !groups_count(interval->groups))
        return;
    struct buffer *out = &self->intervals.buffer;
    sink_flush(self->reports->items[0].sink);
    if (settings->json) {
        interval_write(out, interval, settings->summary.rows.order);
    } else {
        struct screen screen = screen_for(self, out);
        bool redraws = screen.lines && !settings_show_calls(settings) && !interval->is_last;
        if (redraws || self->drawn)
            buffer_append_text(out, redraws ? "\033[H\033[J" : "\n");
        interval_render(&screen, interval, settings->summary.rows, redraws);
    }
    self->drawn = true;
    writer_flush(&self->intervals);
}

static struct document document_of(const struct summaries *self) {
    return (struct document){
        .run = &self->facts,
        .groups = self->groups ? groups_of(self->groups) : nullptr,
        .order = self->settings->summary.rows.order,
    };
}

static bool read_own_document(struct stored *stored, const struct buffer *text) {
    struct error error;
    bool valid = stored_read(stored, text->data, text->length, &error);
    if (!valid)
        diag("cannot read the summary of a run: %s", error.message);
    return valid;
}

static const struct stored *add_to_earlier_runs(const struct summaries *self) {
    AUTO_BUFFER struct buffer text = {};
    struct document document = document_of(self);
    document_write(&text, &document);
    struct stored run = {};
    if (read_own_document(&run, &text))
        stored_add_run(&self->reports->earlier_runs, &run);
    stored_free(&run);
    return &self->reports->earlier_runs;
}

static void render_budgets(struct screen *screen, const struct summaries *self,
                           const struct document *document) {
    if (!document->budget_count)
        return;
    screen_section(screen);
    const char *unmatched = budgets_unmatched_filter(self->budgets);
    if (unmatched)
        unmatched_filter_render(screen, budgets_saw_calls(self->budgets) ? unmatched : nullptr);
    for (size_t i = 0; !unmatched && i < document->budget_count; i++)
        budget_render(screen, &document->budgets[i]);
}

// A failed job must say why in its log, wherever the report goes.
static void explain_breach(const struct summaries *self, const struct document *document) {
    struct writer writer = {.fd = STDERR_FILENO, .name = "standard error"};
    struct screen screen = screen_on(STDERR_FILENO, &writer.buffer, false);
    render_budgets(&screen, self, document);
    writer_close(&writer);
}

static void render_text(const struct summaries *self, const struct document *document,
                        struct buffer *out) {
    struct screen screen = screen_for(self, out);
    struct row_choice rows = self->settings->summary.rows;
    if (document->runs)
        runs_render(&screen, document->runs, rows);
    else if (document->groups)
        groups_render(&screen, document->groups, rows);
    if (document->profile)
        profile_render(&screen, document->profile);
    render_budgets(&screen, self, document);
}

static int print_summaries(struct sink *sink, const struct settings *settings,
                           const struct run_end *, int status, struct buffer *out) {
    const struct summaries *self = CONTAINER_OF(sink, struct summaries, sink);
    size_t count = settings->summary.budget_count;
    AUTO_FREE struct budget_result *budgets = xcalloc(count + 1, sizeof *budgets);
    bool met = true;
    for (size_t i = 0; i < count; i++) {
        budgets[i] = budgets_result(self->budgets, i);
        met &= budgets[i].met;
    }
    struct document document = document_of(self);
    document.runs = settings->summary.runs > 1 ? add_to_earlier_runs(self) : nullptr;
    document.profile = self->profile ? profile_of(self->profile) : nullptr;
    document.budgets = budgets;
    document.budget_count = count;
    if (!settings->json)
        render_text(self, &document, out);
    else if (document.groups)
        document_write(out, &document);
    if (!met && settings->output)
        explain_breach(self, &document);
    return met ? status : failing_status(0);
}

static int print_counts(struct sink *sink, const struct settings *settings, const struct run_end *,
                        int status, struct buffer *out) {
    count_table_render(out, sink, &settings->count_layout);
    return status;
}

static struct detail summaries_need(const struct settings *settings) {
    const struct summary_settings *summary = &settings->summary;
    struct detail needs = grouping_needs(&summary->grouping);
    bool watches = settings->summary.interval != 0;
    bool files = watches || summary->profile;
    detail_merge(&needs, &(struct detail){
                             .files = files,
                             .endpoints = files,
                             .stacks = summary->profile || (watches && settings->text.stacks) ||
                                       summary->budgets_name_sites,
                         });
    return needs;
}

void reports_add_summaries(struct reports *reports) {
    const struct settings *settings = reports->settings;
    const struct summary_settings *summary = &settings->summary;
    if (summary->counts)
        reports_add(reports, (struct report){counts_open(settings->overhead), .print = print_counts,
                                             .only_counts = true, .ignores_file_kinds = true});
    bool has_verdicts = summary->profile || summary->budget_count;
    if (!summary->grouping.count && !has_verdicts)
        return;
    struct summaries *self = summaries_new(settings);
    self->reports = reports;
    self->intervals =
        (struct writer){.fd = reports->destination.fd, .name = reports->destination.name};
    struct sink *parts[4];
    size_t count = 0;
    uint64_t period = settings->summary.interval;
    if (period)
        parts[count++] = intervals_open(groups_open(&summary->grouping, settings->overhead), period,
                                        print_interval, self);
    if (period ? settings->json && has_verdicts : summary->grouping.count != 0)
        parts[count++] = self->groups = groups_open(&summary->grouping, settings->overhead);
    if (summary->profile)
        parts[count++] = self->profile = profile_open(settings_hide_calls(settings));
    if (summary->budget_count)
        parts[count++] = self->budgets =
            budgets_open(summary->budgets, summary->budget_count, summary->filters,
                         summary->filter_count, settings->overhead);
    self->all = fanout_open(parts, count);
    reports_add(reports,
                (struct report){&self->sink, summaries_need(settings), .print = print_summaries});
}

// The sink runs in another process, and sends its document back through a file.
struct handover {
    const struct summaries *summaries;
    struct writer writer;
};

static int hand_over(void *context, const struct run_end *, int status) {
    struct handover *handover = context;
    struct document document = document_of(handover->summaries);
    document_write(&handover->writer.buffer, &document);
    return writer_close(&handover->writer) ? status : failing_status(status);
}

bool run_to_stored(const struct settings *settings, const struct detail *detail,
                   struct stored *stored, int *status) {
    *status = failing_status(0);
    AUTO_CLOSE int fd = memfd_create("summary", MFD_CLOEXEC);
    if (fd < 0) {
        diag("cannot keep the summary of a run: %m");
        return false;
    }
    struct summaries *self = summaries_new(settings);
    self->all = self->groups = groups_open(&settings->summary.grouping, settings->overhead);
    struct handover handover = {self, {.fd = fd, .name = "the summary of a run"}};
    *status = run_once(settings, &(struct observer){.sink = &self->sink,
                                                    .detail = *detail,
                                                    .ordered_fd = -1,
                                                    .conclude = hand_over,
                                                    .context = &handover});
    AUTO_BUFFER struct buffer text = {};
    lseek(fd, 0, SEEK_SET);
    return read_whole_file(fd, &text, SIZE_MAX) && text.length && read_own_document(stored, &text);
}
