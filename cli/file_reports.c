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
        .stacks = text->stacks,
        .libc_lines = text->stacks,
    };
}

void reports_add_files(struct reports *reports) {
    const struct settings *settings = reports->settings;
    const struct save_settings *save = &settings->save;
    if (save->file) {
        struct saved_scope scope = {settings->tracer.calls, settings->tracer.sample_interval};
        reports_add(reports, (struct report){save_open(save->file, &scope),
                                             .needs = detail_to_save(settings)});
    }
}
