// Which calls and signals are reported.
#include "base/alloc.h"
#include "base/parse.h"
#include "cli/handlers.h"
#include "cli/paths.h"
#include "syscalls/names.h"

#include <stdlib.h>

bool handle_trace(struct settings *settings, const char *argument, struct error *error) {
    return syscall_set_parse(&settings->tracer.calls, argument, error);
}

bool handle_trace_fds(struct settings *settings, const char *argument, struct error *error) {
    struct targets *targets = &settings->selection.targets;
    targets->by_descriptor = true;
    return number_set_parse_descriptors(&targets->descriptors, argument, error);
}

bool handle_trace_path(struct settings *settings, const char *argument, struct error *) {
    APPEND(settings->trace_paths, settings->trace_path_count, argument);
    return true;
}

// `name` must last. Returns the filter's own targets, which are empty.
static struct targets *add_filter(struct settings *settings, const char *name) {
    struct summary_settings *summary = &settings->summary;
    APPEND(summary->filters, summary->filter_count, (struct file_filter){.name = name});
    return &summary->filters[summary->filter_count - 1].targets;
}

bool handle_path_glob(struct settings *settings, const char *argument, struct error *error) {
    if (!*argument)
        return fail(error, "the pattern is empty");
    targets_add_glob(&settings->selection.targets, argument);
    targets_add_glob(add_filter(settings, xasprintf("--path-glob=%s", argument)), argument);
    return true;
}

// A set may hold numbers that no signal has.
static bool parse_listed_signal(const char *text, int *signal, struct error *error) {
    uint64_t number = 0;
    if (!parse_number(text, 0, UINT8_MAX, &number, error))
        return signal_parse(text, signal, error);
    *signal = (int)number;
    return true;
}

bool handle_signal(struct settings *settings, const char *argument, struct error *error) {
    struct number_set *hidden = &settings->selection.hidden_signals;
    bool valid = number_set_parse(hidden, argument, parse_listed_signal, error);
    hidden->inverted = !hidden->inverted;
    return valid;
}

// Every call that returns has a known result, so "unavailable" chooses none.
const struct keyword status_keywords[] = {
    {"successful", STATUS_SUCCESSFUL}, {"failed", STATUS_FAILED},     {"unavailable", 0},
    {"unfinished", STATUS_UNFINISHED}, {"detached", STATUS_DETACHED}, {}};

bool handle_status(struct settings *settings, const char *argument, struct error *error) {
    unsigned shown;
    if (!parse_keyword_set(argument, status_keywords, &shown, error))
        return false;
    settings->selection.hidden_statuses = ~shown;
    return true;
}

bool handle_successful_only(struct settings *settings, const char *, struct error *error) {
    return handle_status(settings, "successful", error);
}

bool handle_failed_only(struct settings *settings, const char *, struct error *error) {
    return handle_status(settings, "failed", error);
}

bool handle_errno(struct settings *settings, const char *argument, struct error *error) {
    settings->selection.by_errno = true;
    return number_set_parse(&settings->selection.errnos, argument, errno_parse, error);
}

bool handle_slower_than(struct settings *settings, const char *argument, struct error *error) {
    uint64_t duration;
    if (!parse_duration(argument, &duration, error))
        return false;
    settings->selection.least_duration = duration + 1;
    return true;
}

// A descriptor is known by its file's real path, so that is matched too.
static void add_trace_path(struct settings *settings, const char *path) {
    struct targets *own = add_filter(settings, xasprintf("-P %s", path));
    targets_add_path(own, path);
    AUTO_FREE char *real = realpath(path, nullptr);
    if (real && strcmp(real, path) != 0 && !(settings->text.quiet & QUIET_PATH_RESOLUTION))
        diag("Requested path \"%s\" resolved into \"%s\"", path, real);
    if (!real && !settings->as_strace)
        real = real_path_to_be(path);
    if (real)
        targets_add_path(own, real);
    for (size_t i = 0; i < own->path_count; i++)
        targets_add_path(&settings->selection.targets, own->paths[i]);
}

bool settle_selection(struct settings *settings, struct error *) {
    for (size_t i = 0; i < settings->trace_path_count; i++)
        add_trace_path(settings, settings->trace_paths[i]);
    const struct targets *all = &settings->selection.targets;
    if (all->by_descriptor)
        *add_filter(settings, "--trace-fds") =
            (struct targets){.by_descriptor = true, .descriptors = all->descriptors};

    // Calls that the selection drops do not count towards the limit, so then it keeps the count.
    // The tracer still has to know that it will detach.
    if (settings->tracer.call_limit && selection_drops_calls(&settings->selection)) {
        settings->selection.call_limit = settings->tracer.call_limit;
        settings->tracer.call_limit = UINT64_MAX;
    }
    return true;
}
