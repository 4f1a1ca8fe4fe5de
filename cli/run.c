#include "cli/run.h"

#include "cli/source.h"
#include "output/fanout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>

struct running {
    const struct observer *observer;
    struct sink *sink;
    const struct settings *settings;
    const struct injector *injector;
};

void detail_merge(struct detail *into, const struct detail *more) {
    into->memory |= more->memory;
    into->paths |= more->paths || more->files;
    into->unabbreviated |= more->unabbreviated;
    into->whole_transfers |= more->whole_transfers;
    into->string_limit = MAX(into->string_limit, more->string_limit);
    into->files |= more->files;
    into->endpoints |= more->endpoints;
    into->identities |= more->identities;
    into->stacks |= more->stacks;
    into->libc_lines |= more->libc_lines;
}

int failing_status(int status) {
    return status ? status : W_EXITCODE(EXIT_FAILURE, 0);
}

// Names each rule that never fired. False if that fails the run.
static bool report_idle_rules(const struct settings *settings, const struct injector *injector) {
    const struct inject_plan *plan = &settings->injection;
    if (settings->as_strace && !plan->required)
        return true;
    bool all_fired = true;
    for (size_t i = 0; i < plan->rule_count; i++) {
        struct rule_tally tally = injector_tally(injector, i);
        if (tally.fired)
            continue;
        all_fired = false;
        diag("rule '%s' never fired: it matched %" PRIu64 " call%s", plan->rules[i].text,
             tally.selected, tally.selected == 1 ? "" : "s");
    }
    return all_fired || !plan->required;
}

static int finish(void *context, const struct run_end *end, int status) {
    const struct running *running = context;
    const struct observer *observer = running->observer;
    struct sink *sink = running->sink;
    sink_flush(sink); // reports come after the trace
    if (end && observer->conclude)
        status = observer->conclude(observer->context, end, status);
    if (end && running->injector && !report_idle_rules(running->settings, running->injector))
        status = failing_status(status);
    return sink->close(sink) ? status : failing_status(status);
}

int run_once(const struct settings *settings, const struct observer *observer) {
    const struct targets *targets = &settings->selection.targets;
    struct running running = {observer, selection_open(&settings->selection, observer->sink),
                              .settings = settings};
    struct tracer_config config = settings->tracer;
    config.detail = observer->detail;
    // Descriptors may be in memory, as poll's are, and only `files` collects those.
    detail_merge(&config.detail, &(struct detail){.files = targets_restrict(targets)});
    const struct inject_plan *plan = &settings->injection;
    for (size_t i = 0; i < plan->rule_count; i++) {
        struct detail needs = inject_rule_needs(&plan->rules[i]);
        detail_merge(&config.detail, &needs);
    }
    if (plan->rule_count) {
        running.injector = config.injector = injector_open(plan, &config.calls, targets);
        running.sink = fanout_open_bypassing(injector_sink(config.injector), running.sink);
    }
    config.ordered_fd = observer->ordered_fd;
    config.last_run = observer->last_run;
    config.only_counts = observer->only_counts && !config.injector && !config.detail.files;
    config.ignores_file_kinds = observer->ignores_file_kinds && !config.injector;
    config.sink = running.sink;
    config.finish = finish;
    config.context = &running;

    int status = produce_events(settings, &config);

    running.sink->close(running.sink);
    if (config.injector)
        injector_close(config.injector);
    return status;
}
