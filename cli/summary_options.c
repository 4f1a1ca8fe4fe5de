// The table of -c.
#include "base/parse.h"
#include "cli/handlers.h"

bool handle_sort_by(struct settings *settings, const char *argument, struct error *error) {
    return count_layout_parse_sort_key(&settings->count_layout, argument, error);
}

bool handle_summary_columns(struct settings *settings, const char *argument, struct error *error) {
    return count_layout_parse_columns(&settings->count_layout, argument, error);
}

bool handle_overhead(struct settings *settings, const char *argument, struct error *error) {
    return parse_duration(argument, &settings->overhead, error);
}

bool settle_summary(struct settings *settings, struct error *error) {
    bool summary = settings->summary_only || settings->summary_beside;
    if (settings->summary_only && settings->summary_beside)
        return fail(error, "-c and -C exclude each other");
    if (summary && settings->separate_files)
        return fail(error, "-c and -C give one table for all tasks, so they exclude -ff");
    if (!summary && (settings->wall_clock || settings->count_layout.column_count))
        return fail(error, "%s needs -c or -C", settings->wall_clock ? "-w" : "-U");
    return true;
}
