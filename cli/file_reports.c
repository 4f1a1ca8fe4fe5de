// The reports that go to files of their own.
#include "cli/reports.h"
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

static bool is_filtered(const struct settings *settings) {
    struct syscall_set all;
    syscall_set_fill(&all);
    return selection_drops_calls(&settings->selection) ||
           memcmp(&all, &settings->tracer.calls, sizeof all) != 0;
}

void reports_add_files(struct reports *reports) {
    const struct settings *settings = reports->settings;
    const struct save_settings *save = &settings->save;
    if (save->file) {
        struct saved_scope scope = {settings->tracer.calls, settings->tracer.sample_interval};
        reports_add(reports, (struct report){save_open(save->file, &scope),
                                             .needs = detail_to_save(settings)});
    }
    const struct export_options options = {
        .weight = save->weight,
        .overhead = settings->overhead,
        .filtered = is_filtered(settings),
        .style = settings->text.style,
    };
    for (size_t i = 0; i < save->export_count; i++) {
        const struct export_request *request = &save->exports[i];
        struct detail needs = export_needs(request->format, &options);
        // The page makes do without them.
        needs.stacks &= !(save->load && request->format == EXPORT_HTML);
        reports_add(reports, (struct report){export_open(request, &options), .needs = needs});
    }
}
