#include "cli/reports.h"

#include "base/alloc.h"
#include "output/fanout.h"
#include "output/writer.h"

#include <stdlib.h>

void reports_add(struct reports *reports, struct report report) {
    APPEND(reports->items, reports->count, report);
}

static int print_reports(void *context, const struct run_end *end, int status) {
    const struct reports *reports = context;
    struct writer writer = {.fd = reports->destination.fd, .name = reports->destination.name};
    // If the trace could not be written, the user has been told.
    writer.failed = !sink_flush(reports->items[0].sink);
    for (const struct report *report = reports->items; report < reports->items + reports->count;
         report++)
        if (report->print)
            status = report->print(report->sink, reports->settings, end, status, &writer.buffer);
    bool written = writer_flush(&writer);
    buffer_free(&writer.buffer);
    return written ? status : failing_status(status);
}

struct observer reports_open(struct reports *reports, const struct settings *settings,
                             struct text_destination destination) {
    *reports = (struct reports){.settings = settings, .destination = destination};
    reports_add_trace(reports);
    reports_add_summaries(reports);
    reports_add_files(reports);

    struct observer observer = {
        .ordered_fd = settings_show_calls(settings) ? destination.fd : -1,
        .only_counts = true,
        .ignores_file_kinds = true,
        .conclude = print_reports,
        .context = reports,
    };
    AUTO_FREE struct sink **sinks = xcalloc(reports->count, sizeof(struct sink *));
    for (size_t i = 0; i < reports->count; i++) {
        sinks[i] = reports->items[i].sink;
        detail_merge(&observer.detail, &reports->items[i].needs);
        observer.only_counts &= reports->items[i].only_counts;
        observer.ignores_file_kinds &= reports->items[i].ignores_file_kinds;
    }
    // Without lines for calls, the trace looks at them only for the limit and for changes of ABI.
    if (settings->text.messages_only && !settings->text.call_limit)
        observer.sink = fanout_open_bypassing(sinks[0], fanout_open(sinks + 1, reports->count - 1));
    else
        observer.sink = fanout_open(sinks, reports->count);
    return observer;
}

void reports_free(struct reports *reports) {
    free(reports->items);
    stored_free(&reports->earlier_runs);
}
