// The reports that go to files of their own.
#include "cli/reports.h"
#include "cli/summary_options.h"
#include "output/saved/save.h"

// All that is cheap, so that later reports find it, and what the options for the trace add.
static struct detail detail_to_save(const struct settings *settings) {
    const struct text_options *text = &settings->text;
    return (struct detail){
        .memory = true,
        .unabbreviated = settings->any_unabbreviated,
        .whole_transfers = text->dumps,
        .string_limit = text->style.decoding.string_limit,
        .files = true,
        .endpoints = true,
        .identities = text->style.identities,
        .stacks = text->stacks,
        .libc_lines = text->stacks,
    };
}

static struct saved_scope scope_to_save(const struct settings *settings) {
    struct saved_scope scope = {settings->tracer.calls, settings->tracer.sample_interval,
                                settings_hide_calls(settings)};
    const struct saved_trace *source = settings->save.trace;
    for (enum abi abi = 0; source && abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++)
            scope.calls.members[abi][number] &=
                saved_trace_scope(source)->calls.members[abi][number];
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
