// The options of sweeps.
#include "base/alloc.h"
#include "base/parse.h"
#include "cli/handlers.h"
#include "cli/paths.h"

#include <errno.h>

static struct sweep_settings *given(struct settings *settings, const char *option) {
    settings->sweep.dependent = option;
    return &settings->sweep;
}

bool handle_jobs(struct settings *settings, const char *argument, struct error *error) {
    return parse_number(argument, 1, SWEEP_MAX_JOBS, &given(settings, "--jobs")->options.jobs,
                        error);
}

bool handle_shard(struct settings *settings, const char *argument, struct error *error) {
    struct sweep_options *options = &given(settings, "--shard")->options;
    const char *slash = strchr(argument, '/');
    if (!slash)
        return fail(error, "'%s' is not K/N, as in 1/4", argument);
    AUTO_FREE char *shard = xstrndup(argument, (size_t)(slash - argument));
    return parse_number(slash + 1, 1, UINT32_MAX, &options->shard_count, error) &&
           parse_number(shard, 1, options->shard_count, &options->shard, error);
}

bool handle_sweep_allow(struct settings *settings, const char *argument, struct error *error) {
    static const struct keyword kinds[] = {
        {"network", ALLOW_NETWORK}, {"processes", ALLOW_PROCESSES}, {"system", ALLOW_SYSTEM}, {}};
    struct permissions *allowed = &given(settings, "--sweep-allow")->options.allowed;
    const struct keyword *kind = find_keyword(argument, kinds);
    if (kind) {
        allowed->kinds |= kind->value;
        return true;
    }
    char *path = real_path_to_be(argument);
    if (!path)
        return fail(error, "cannot allow '%s': %s", argument, strerror(errno));
    APPEND(allowed->paths, allowed->path_count, path);
    return true;
}

bool handle_sweep_fail_on(struct settings *settings, const char *argument, struct error *error) {
    struct sweep_settings *sweep = given(settings, "--sweep-fail-on");
    sweep->fail_on_given = true;
    return parse_keyword_set(argument, verdict_keywords, &sweep->fail_on, error);
}

bool handle_sweep_only(struct settings *settings, const char *argument, struct error *) {
    given(settings, "--sweep-only")->options.only = argument;
    return true;
}

bool handle_sweep_timeout(struct settings *settings, const char *argument, struct error *error) {
    uint64_t *limit = &given(settings, "--sweep-timeout")->options.time_limit;
    return parse_duration(argument, limit, error) &&
           (*limit >= 100 * NS_PER_MS ||
            fail(error, "'%s' is under 100ms; give a unit, as in 30s", argument));
}

bool handle_sweep_baseline(struct settings *settings, const char *argument, struct error *error) {
    return baseline_read(&given(settings, "--sweep-baseline")->baseline, argument, error);
}

// A sweep can be long, so a file that cannot be written is refused before it.
static bool set_output(const char **file, const char *path, struct error *error) {
    *file = path;
    return check_writable(path, error);
}

bool handle_sweep_write_baseline(struct settings *settings, const char *argument,
                                 struct error *error) {
    return set_output(&given(settings, "--sweep-write-baseline")->new_baseline, argument, error);
}

bool handle_sweep_junit(struct settings *settings, const char *argument, struct error *error) {
    return set_output(&given(settings, "--sweep-junit")->junit, argument, error);
}

bool handle_sweep_lcov(struct settings *settings, const char *argument, struct error *error) {
    return set_output(&given(settings, "--sweep-lcov")->lcov, argument, error);
}

static const char *conflicting_option(const struct settings *settings) {
    const struct tracer_config *tracer = &settings->tracer;
    const struct given_option options[] = {
        {tracer->attach_count, "-p"},
        {tracer->credentials, "-u"},
        {tracer->daemon, "-D"},
        {tracer->detach_on_exec, "-b"},
        {tracer->call_limit, "--syscall-limit"},
        {settings->no_follow, "--no-follow"},
        {settings->separate_files, "-ff"},
        {settings->injection.rule_count, "--inject"},
        {settings->save.load, "--load"},
        {settings->save.file, "--save"},
    };
    return first_given(options, COUNT_OF(options));
}

bool settle_sweep(struct settings *settings, struct error *error) {
    struct sweep_settings *sweep = &settings->sweep;
    if (sweep->options.memory)
        sweep->dependent = "--sweep-memory";
    if (!sweep->wanted)
        return !sweep->dependent || fail(error, "%s needs --sweep", sweep->dependent);
    const char *conflict = conflicting_option(settings);
    if (conflict)
        return fail(error, "--sweep and %s exclude each other", conflict);
    if (!sweep->fail_on_given)
        sweep->fail_on = 1U << VERDICT_CRASH | 1U << VERDICT_HANG | 1U << VERDICT_SILENT_DAMAGE;
    sweep->options.tracer = &settings->tracer;
    sweep->options.targets = &settings->selection.targets;
    sweep->options.environment_changes = settings->environment_changes;
    sweep->options.environment_change_count = settings->environment_change_count;
    sweep->options.log_progress = !settings->json || settings->output;
    return true;
}
