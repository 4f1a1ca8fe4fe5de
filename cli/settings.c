#include "cli/settings.h"

#include "cli/handlers.h"

#include <errno.h>
#include <string.h>

enum { DEFAULT_STRING_LIMIT = 32, DEFAULT_RESULT_COLUMN = 40 };

bool settings_read(struct settings *settings, int argc, char **argv, struct error *error) {
    *settings = (struct settings){
        .as_strace = strcmp(program_invocation_short_name, "strace") == 0,
        .text.style.decoding.string_limit = DEFAULT_STRING_LIMIT,
        .text.result_column = DEFAULT_RESULT_COLUMN,
    };
    syscall_set_fill(&settings->tracer.calls);
    if (!options_parse(settings, argc, argv, error))
        return false;
    if (settings->show_help || settings->show_version)
        return true;
    return take_compared_files(settings, error) && settle_command(settings, error) &&
           settle_tracing(settings, error) && settle_summary(settings, error) &&
           settle_output(settings, error) && settle_selection(settings, error) &&
           settle_sweep(settings, error) && settle_injection(settings, error) &&
           settle_saving(settings, error);
}

bool settings_hide_calls(const struct settings *settings) {
    const struct saved_trace *trace = settings->save.trace;
    return selection_drops_calls(&settings->selection) ||
           memchr(&settings->tracer.calls, false, sizeof settings->tracer.calls) ||
           (trace && saved_trace_scope(trace)->filtered);
}
