// The reports that go to files of their own.
#include "cli/reports.h"
#include "output/saved/save.h"

// All that is cheap, so that later reports find it, and what the options for the trace add.
static struct detail detail_to_save(const struct settings *settings) {
    struct detail detail = trace_needs(settings);
    detail.files = detail.endpoints = true;
    return detail;
}

static struct saved_scope scope_to_save(const struct settings *settings) {
    struct saved_scope scope = {settings->tracer.calls, settings->tracer.sample_interval,
                                settings_hide_calls(settings)};
    if (settings->save.trace)
        syscall_set_intersect(&scope.calls, &saved_trace_scope(settings->save.trace)->calls);
    return scope;
}

void reports_add_files(struct reports *reports) {
    const struct settings *settings = reports->settings;
    const struct save_settings *save = &settings->save;
    if (save->file) {
        struct saved_scope scope = scope_to_save(settings);
        reports_add(reports, (struct report){save_open(save->file, &scope),
                                             .needs = detail_to_save(settings)});
    }
    const struct export_options options = {
        .weight = save->weight,
        .overhead = settings->overhead,
        .filtered = settings_hide_calls(settings),
        .style = settings->text.style,
    };
    for (size_t i = 0; i < save->export_count; i++) {
        const struct export_request *request = &save->exports[i];
        struct detail needs = export_needs(request->format, &options);
        // The page makes do without them.
        if (save->trace && request->format == EXPORT_HTML)
            needs.stacks = saved_trace_run(save->trace)->detail.stacks;
        reports_add(reports, (struct report){export_open(request, &options), .needs = needs});
    }
}
