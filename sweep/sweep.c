#include "sweep/sweep.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "sweep/judge.h"
#include "sweep/pool.h"
#include "sweep/progress.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

constexpr uint64_t CLEAN_TIME_LIMIT = 300 * NS_PER_S;
constexpr uint64_t LEAST_TIME_LIMIT = 60 * NS_PER_S;
enum { TIME_LIMIT_FACTOR = 20 };

struct sweeper {
    struct batch batch;
    const struct sweep_options *options;
    struct error *error;
    struct workspace workspace;
    struct reference reference;
    struct progress progress;
    size_t first_room; // of the present batch
    bool one_at_a_time;

    struct catalog *catalog; // of the present clean run, or null
    struct outcome clean;

    struct trial **trials; // of the present batch
    const char *stage;
    size_t done;
};

static bool run_batch(struct sweeper *sweeper, struct batch batch) {
    sweeper->batch = batch;
    sweeper->done = 0;
    bool done = pool_run(&sweeper->batch, sweeper->error);
    sweeper->first_room += batch.count;
    return done;
}

static bool check_run(struct sweeper *sweeper, const struct work_report *report,
                      const struct room *room, const struct trial *trial) {
    const struct outcome *outcome = &report->outcome;
    if (*outcome->trouble.message)
        return fail(sweeper->error, "%s", outcome->trouble.message);
    // An error path that leaves the room, say for another temporary directory, costs only its run.
    if (*outcome->violation.message && !trial)
        return fail(sweeper->error, "%s", outcome->violation.message);
    if (report->complete && outcome->finished)
        return true;
    char message[TRIAL_TEXT_SIZE];
    room_last_message(room, message);
    return fail(sweeper->error, "a run could not be traced to its end%s%s", *message ? ": " : "",
                message);
}

static void work_clean(struct batch *batch, size_t, struct work_report *report) {
    const struct sweeper *sweeper = CONTAINER_OF(batch, struct sweeper, batch);
    struct room room;
    room_name(&room, &sweeper->workspace, sweeper->first_room);
    uint64_t limit = sweeper->options->time_limit;
    run_confined(&(struct run_order){sweeper->options, &room, limit ? limit : CLEAN_TIME_LIMIT,
                                     .catalog = sweeper->catalog},
                 &report->outcome);
    room_free(&room);
}

// A status other than 0 is an answer, as grep's is, unless a message comes with it.
static bool check_clean(struct sweeper *sweeper, const struct room *room) {
    const struct outcome *outcome = &sweeper->clean;
    const struct reference *reference = &sweeper->reference;
    if (outcome->alarm == ALARM_OVERDUE)
        return fail(sweeper->error, "the command does not end in time even without a fault; "
                                    "--sweep-timeout gives it longer");
    if (sweeper->catalog && sweeper->catalog->full)
        return fail(sweeper->error, "the command's call sites take more than the limit of %d MiB",
                    CATALOG_MAX_MIB);
    char message[TRIAL_TEXT_SIZE];
    room_last_message(room, message);
    AUTO_FREE char *status = describe_status(outcome->status);
    if (WIFSIGNALED(outcome->status) || (outcome->status && *message))
        return fail(sweeper->error, "the command fails even without a fault, with %s%s%s", status,
                    *message ? ": " : "", message);
    AUTO_FREE char *before = describe_status(reference->status);
    return !reference->count || outcome->status == reference->status ||
           fail(sweeper->error, "without a fault, the command ends once with %s and once with %s",
                before, status);
}

static bool collect_clean(struct batch *batch, size_t, const struct work_report *report) {
    struct sweeper *sweeper = CONTAINER_OF(batch, struct sweeper, batch);
    struct room room;
    room_name(&room, &sweeper->workspace, sweeper->first_room);
    sweeper->clean = report->outcome;
    sweeper->one_at_a_time |= report->outcome.shares_outside;
    bool wants_input = report->outcome.wants_input;
    bool good =
        check_run(sweeper, report, &room, nullptr) && (wants_input || check_clean(sweeper, &room));
    if (good && !wants_input)
        reference_add(&sweeper->reference, &room, &report->outcome);
    else
        room_free(&room);
    return good;
}

static bool run_clean(struct sweeper *sweeper, struct catalog **catalog) {
    if (catalog && !(*catalog = catalog_map()))
        return fail(sweeper->error, "cannot start a run: %s", strerror(errno));
    sweeper->catalog = catalog ? *catalog : nullptr;
    if (!run_batch(sweeper, (struct batch){1, 1, work_clean, collect_clean}))
        return false;
    if (!sweeper->clean.wants_input)
        return true;
    // A pipe may never end, so we wait for it only now that the command would.
    if (catalog) {
        catalog_unmap(*catalog);
        *catalog = nullptr;
    }
    return workspace_take_input(&sweeper->workspace, sweeper->error) && run_clean(sweeper, catalog);
}

static void work_trial(struct batch *batch, size_t job, struct work_report *report) {
    const struct sweeper *sweeper = CONTAINER_OF(batch, struct sweeper, batch);
    const struct reference *reference = &sweeper->reference;
    const struct trial *trial = sweeper->trials[job];
    struct room room;
    room_name(&room, &sweeper->workspace, sweeper->first_room + job);
    uint64_t limit = sweeper->options->time_limit;
    if (!limit)
        limit = LEAST_TIME_LIMIT + TIME_LIMIT_FACTOR * reference->work.duration;
    run_confined(
        &(struct run_order){sweeper->options, &room, limit, nullptr, trial, &reference->work},
        &report->outcome);
    if (report->outcome.finished) {
        report->result = judge(reference, trial, &room, &report->outcome);
        tree_remove(room.root); // the bulk, while other workers run
    }
    room_free(&room);
}

static bool collect_trial(struct batch *batch, size_t job, const struct work_report *report) {
    struct sweeper *sweeper = CONTAINER_OF(batch, struct sweeper, batch);
    struct room room;
    room_name(&room, &sweeper->workspace, sweeper->first_room + job);
    bool good = check_run(sweeper, report, &room, sweeper->trials[job]);
    sweeper->trials[job]->result = report->result;
    tree_remove(room.directory);
    room_free(&room);
    progress_show(&sweeper->progress, sweeper->stage, ++sweeper->done, batch->count);
    return good;
}

static size_t width_for(const struct sweeper *sweeper) {
    cpu_set_t cpus;
    if (sweeper->options->jobs)
        return sweeper->options->jobs;
    if (sweeper->one_at_a_time || sched_getaffinity(0, sizeof cpus, &cpus))
        return 1;
    return (size_t)CPU_COUNT(&cpus);
}

static bool run_trials(struct sweeper *sweeper, const char *stage, struct trial **trials,
                       size_t count) {
    sweeper->stage = stage;
    sweeper->trials = trials;
    return run_batch(sweeper, (struct batch){count, width_for(sweeper), work_trial, collect_trial});
}

// Two clean runs in the same second agree on the time of day. A third, later than every trial,
// shows what has changed by itself since, and damage must then happen again to count.
static bool try_and_confirm(struct sweeper *sweeper, const struct plan *plan) {
    AUTO_FREE struct trial **trials = xcalloc(plan->count, sizeof(struct trial *));
    for (size_t i = 0; i < plan->count; i++)
        trials[i] = &plan->trials[i];
    if (!run_trials(sweeper, "runs with a fault", trials, plan->count))
        return false;
    size_t count = 0;
    for (struct trial *trial = plan->trials; trial < plan->trials + plan->count; trial++)
        if (trial->result.verdict == VERDICT_SILENT_DAMAGE ||
            trial->result.verdict == VERDICT_WARNED)
            trials[count++] = trial;
    return !count ||
           (run_clean(sweeper, nullptr) && run_trials(sweeper, "confirming", trials, count));
}

static bool make_plan(struct sweeper *sweeper, struct sweep *sweep) {
    struct catalog *second = nullptr;
    progress_show(&sweeper->progress, "clean runs", 0, 2);
    bool surveyed = run_clean(sweeper, &sweep->catalog) && run_clean(sweeper, &second);
    if (surveyed)
        plan_make(&sweep->plan, sweep->catalog, second, sweeper->options);
    catalog_unmap(second);
    if (!surveyed)
        return false;
    if (sweeper->options->only && !sweep->plan.count)
        return fail(sweeper->error, "this sweep has no run with the id '%s'",
                    sweeper->options->only);
    AUTO_FREE char *status = describe_status(sweeper->reference.status);
    return sweep->plan.count_in_all_shards || !sweeper->reference.status ||
           fail(sweeper->error, "the command fails even without a fault, with %s", status);
}

static int compare_trials(const void *left_pointer, const void *right_pointer) {
    const struct trial *left = left_pointer;
    const struct trial *right = right_pointer;
    const uint64_t keys[][2] = {
        {left->result.verdict, right->result.verdict},
        {left->site->id, right->site->id},
        {left->site->syscall->id, right->site->syscall->id},
        {left->place, right->place},
        {left->error == FAULT_SHORT, right->error == FAULT_SHORT},
        {left->at.number, right->at.number},
        {(uint64_t)right->error, (uint64_t)left->error},
        {left->persistent, right->persistent},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

bool sweep_run(struct sweep *sweep, const struct sweep_options *options, struct error *error) {
    *sweep = (struct sweep){.options = options};
    uint64_t start = monotonic_ns();
    struct sweeper sweeper = {
        .options = options, .error = error, .progress = progress_start(options->log_progress)};
    pool_catch_signals();
    bool done = workspace_open(&sweeper.workspace, error) && make_plan(&sweeper, sweep) &&
                try_and_confirm(&sweeper, &sweep->plan);
    progress_clear(&sweeper.progress);
    struct stat input;
    if (stat("/dev/stdin", &input) == 0 && S_ISREG(input.st_mode))
        sweep->input_file = realpath("/dev/stdin", nullptr);
    sweep->clean_status = sweeper.reference.status;
    reference_free(&sweeper.reference);
    workspace_close(&sweeper.workspace);
    sweep->interruption = pool_release_signals();
    sweep->duration = monotonic_ns() - start;
    if (sweep->plan.count)
        qsort(sweep->plan.trials, sweep->plan.count, sizeof(struct trial), compare_trials);
    return done && !sweep->interruption;
}

bool sweep_failed(const struct sweep *sweep) {
    for (size_t i = 0; i < sweep->plan.count; i++)
        if (sweep_fails_on(sweep, &sweep->plan.trials[i]))
            return true;
    return false;
}

void sweep_free(struct sweep *sweep) {
    plan_free(&sweep->plan);
    catalog_unmap(sweep->catalog);
    free(sweep->input_file);
}
