// The report that shows each call.
#include "cli/reports.h"

struct detail trace_needs(const struct settings *settings) {
    const struct text_options *text = &settings->text;
    return (struct detail){
        .memory = true,
        .unabbreviated = settings->any_unabbreviated,
        .whole_transfers = text->dumps,
        .string_limit = text->style.decoding.string_limit,
        .files = text->style.descriptors,
        .endpoints = text->style.descriptors & SHOW_ENDPOINTS,
        .identities = text->style.identities,
        .stacks = text->stacks,
        .libc_lines = text->stacks,
    };
}

// Even without lines for calls, this sink gives the messages about attaching.
void reports_add_trace(struct reports *reports) {
    const struct text_options *text = &reports->settings->text;
    struct report report = {.sink = text_open(text, reports->destination),
                            .only_counts = text->messages_only,
                            .ignores_file_kinds = !(text->style.descriptors & ~SHOW_PATH)};
    if (!text->messages_only)
        report.needs = trace_needs(reports->settings);
    reports_add(reports, report);
}
