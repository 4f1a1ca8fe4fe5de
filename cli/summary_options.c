// The options of summaries.
#include "base/alloc.h"
#include "base/parse.h"
#include "cli/handlers.h"
#include "output/saved/load.h"

#include <strings.h>

enum { USUAL_TOP = 20, MOST_RUNS = 1000000 };

// The kernel counts CPU time in steps of this size.
static const uint64_t SHORTEST_INTERVAL = 10 * NS_PER_MS;

bool handle_sort_by(struct settings *settings, const char *argument, struct error *error) {
    settings->summary.sorts_by_bytes = strcasecmp(argument, "bytes") == 0;
    return settings->summary.sorts_by_bytes ||
           count_layout_parse_sort_key(&settings->count_layout, argument, error);
}

bool handle_summary_columns(struct settings *settings, const char *argument, struct error *error) {
    return count_layout_parse_columns(&settings->count_layout, argument, error);
}

bool handle_overhead(struct settings *settings, const char *argument, struct error *error) {
    return parse_duration(argument, &settings->overhead, error);
}

bool handle_by(struct settings *settings, const char *argument, struct error *error) {
    return grouping_parse(&settings->summary.grouping, argument, error);
}

bool handle_top(struct settings *settings, const char *argument, struct error *error) {
    uint64_t top = UINT32_MAX;
    bool valid = strcasecmp(argument, "all") == 0 || parse_number(argument, 1, top, &top, error);
    settings->summary.rows.top = (uint32_t)top;
    return valid;
}

bool handle_budget(struct settings *settings, const char *argument, struct error *error) {
    struct budget budget;
    if (!budget_parse(&budget, argument, error))
        return false;
    APPEND(settings->summary.budgets, settings->summary.budget_count, budget);
    return true;
}

bool handle_runs(struct settings *settings, const char *argument, struct error *error) {
    uint64_t runs = 0;
    bool valid = parse_number(argument, 1, MOST_RUNS, &runs, error);
    settings->summary.runs = (uint32_t)runs;
    return valid;
}

bool handle_interval(struct settings *settings, const char *argument, struct error *error) {
    return parse_duration(argument, &settings->summary.interval, error) &&
           (settings->summary.interval >= SHORTEST_INTERVAL ||
            fail(error, "'%s' is under 10ms; give a unit, as in 1s", argument));
}

bool take_compared_files(struct settings *settings, struct error *error) {
    struct summary_settings *summary = &settings->summary;
    size_t count = 0;
    while (summary->compares && settings->tracer.command[0] &&
           count < COUNT_OF(summary->compared)) {
        char **rest = (char **)settings->tracer.command;
        summary->compared[count++] = rest[0];
        int length = 0;
        while (rest[length])
            length++;
        if (!options_parse(settings, length, rest, error))
            return false;
    }
    return !summary->compares ||
           (count == COUNT_OF(summary->compared) && !settings->tracer.command[0]) ||
           fail(error, "--compare takes two files: BEFORE AFTER");
}

static bool excludes(const char *option, const struct given_option *others, size_t count,
                     struct error *error) {
    const char *other = first_given(others, count);
    return !other || fail(error, "%s and %s exclude each other", option, other);
}

static bool check_exclusions(const struct settings *settings, struct error *error) {
    const struct summary_settings *summary = &settings->summary;
    const struct given_option against_runs[] = {
        {settings->tracer.attach_count != 0, "-p"},
        {settings->tracer.daemon != DAEMON_NONE, "-D"},
        {settings->summary.interval != 0, "--interval"},
        {settings->summary_beside, "-C"},
        {settings->save.load != nullptr, "--load"},
        {saves_or_exports(&settings->save), settings->save.file ? "--save" : "--export"},
    };
    const struct given_option against_comparing[] = {
        {summary->runs != 0, "--runs"},
        {summary->profile, "--profile"},
        {summary->budget_count != 0, "--budget"},
    };
    if (summary->runs && !excludes("--runs", against_runs, COUNT_OF(against_runs), error))
        return false;
    return !summary->compares ||
           (excludes("--compare", against_runs, COUNT_OF(against_runs), error) &&
            excludes("--compare", against_comparing, COUNT_OF(against_comparing), error));
}

static bool sets_meet(const struct syscall_set *one, const struct syscall_set *other) {
    struct syscall_set both = *one;
    syscall_set_intersect(&both, other);
    return memchr(&both, true, sizeof both);
}

// Null if there is none.
static const char *budget_outside(const struct summary_settings *summary,
                                  const struct syscall_set *calls) {
    for (size_t i = 0; i < summary->budget_count; i++)
        if (!sets_meet(&summary->budgets[i].calls, calls))
            return summary->budgets[i].text;
    return nullptr;
}

// A saved trace gives what it has, where the user did not ask for more.
static bool settle_by_trace(struct settings *settings, struct error *error) {
    struct summary_settings *summary = &settings->summary;
    const struct saved_trace *trace = settings->save.trace;
    if (!trace)
        return true;
    const struct saved_scope *scope = saved_trace_scope(trace);
    if (summary->profile && !summary->interval)
        settings->tracer.sample_interval = scope->sample_interval;
    summary->budgets_name_sites = summary->budget_count && saved_trace_run(trace)->detail.stacks;
    const char *unseen = budget_outside(summary, &scope->calls);
    return !unseen || fail(error, "--budget: '%s' was saved without the calls of '%s'",
                           settings->save.load, unseen);
}

static bool settle_collection(struct settings *settings, struct error *error) {
    struct summary_settings *summary = &settings->summary;
    bool needs_samples = summary->profile && settings->tracer.attach_count;
    settings->tracer.sample_interval =
        !summary->interval && needs_samples ? PROFILE_SAMPLE_INTERVAL : summary->interval;
    summary->budgets_name_sites = summary->budget_count && !settings->save.load;
    // A budget must not be met only because its calls go unseen.
    const char *unseen = budget_outside(summary, &settings->tracer.calls);
    if (unseen)
        return fail(error, "--budget: '%s' is about no call that --trace selects", unseen);
    return settle_by_trace(settings, error);
}

static enum group_order order_for(const struct settings *settings) {
    switch (settings->count_layout.sort_key) {
    case COUNT_COLUMN_CALLS:
        return ORDER_CALLS;
    case COUNT_COLUMN_ERRORS:
        return ORDER_ERRORS;
    case COUNT_COLUMN_LONGEST:
    case COUNT_COLUMN_WALL_LONGEST:
        return ORDER_LONGEST;
    case COUNT_COLUMN_AVERAGE:
    case COUNT_COLUMN_WALL_AVERAGE:
        return ORDER_AVERAGE;
    case COUNT_COLUMN_NAME:
        return ORDER_NAME;
    default:
        return ORDER_TIME;
    }
}

static void choose_rows(struct settings *settings, bool needs_rows) {
    struct summary_settings *summary = &settings->summary;
    if (needs_rows && !summary->grouping.count)
        summary->grouping =
            summary->profile && settings->json ? grouping_by_operation : grouping_by_syscall;
    summary->rows.order = summary->sorts_by_bytes ? ORDER_BYTES : order_for(settings);
    if (!summary->rows.top)
        summary->rows.top = USUAL_TOP;
}

bool settle_summary(struct settings *settings, struct error *error) {
    struct summary_settings *summary = &settings->summary;
    if (settings->summary_only && settings->summary_beside)
        return fail(error, "-c and -C exclude each other");
    bool table = settings->summary_only || settings->summary_beside;
    bool rows = summary->grouping.count || summary->runs || settings->summary.interval ||
                ((table || summary->compares) && (summary->rows.top || summary->sorts_by_bytes));
    bool any = table || rows || summary->profile || summary->budget_count || summary->compares;
    if (!any && (settings->wall_clock || settings->count_layout.column_count || summary->rows.top))
        return fail(error, "%s needs -c or -C",
                    summary->rows.top      ? "--top"
                    : settings->wall_clock ? "-w"
                                           : "-U");
    if (any && settings->separate_files)
        return fail(error, "-c and -C give one table for all tasks, so they exclude -ff");
    if (any && settings->sweep.wanted)
        return fail(error, "--sweep has a report of its own, so it excludes summaries");
    if (!check_exclusions(settings, error) || !settle_collection(settings, error))
        return false;
    choose_rows(settings, !summary->compares && (rows || (any && settings->json)));
    summary->counts = table && !summary->grouping.count && !summary->profile;
    if (settings->count_layout.column_count && !summary->counts)
        return fail(error, "-U chooses the columns of plain -c and -C only");
    settings->summary_only = any && !settings->summary_beside;
    return true;
}
