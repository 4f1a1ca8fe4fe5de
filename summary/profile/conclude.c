// From each thread's times to the split, the verdict and the top operations.
#include "base/alloc.h"
#include "summary/profile/state.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OPERATIONS = 100, OWN_ROW_PERCENT = 25 };

// The most system time that stopping at a call adds.
static const uint64_t STOP_COST = 10 * NS_PER_US;

// To explain a run, the kinds of time are tried in this order, each adding to those before.
enum reach { REACH_WORK, REACH_TRANSFERS, REACH_SLEEPS, REACH_ALL };

static const struct {
    const char *name, *key;
    enum reach reach;
    const char *verdict, *goes_to;
} activities[ACTIVITY_COUNT] = {
    [ACTIVITY_COMPUTING] = {"computing", "computing", REACH_WORK, "CPU-bound", "computing"},
    [ACTIVITY_FILES] = {"file I/O", "file_io", REACH_WORK, "I/O-bound", "file I/O"},
    [ACTIVITY_SYNCING] = {"syncing", "syncing", REACH_WORK, "I/O-bound", "syncing files to disk"},
    [ACTIVITY_NETWORK] = {"network", "network", REACH_TRANSFERS, "Network-bound", "sockets"},
    [ACTIVITY_PIPES] = {"pipes", "pipes", REACH_TRANSFERS, "Pipe-bound", "pipes or the terminal"},
    [ACTIVITY_OTHER_CALLS] = {"other calls", "other_calls", REACH_WORK, "Kernel-bound",
                              "calls that are not I/O"},
    [ACTIVITY_SLEEPING] = {"sleeping", "sleeping", REACH_SLEEPS, "Mostly asleep",
                           "timers and events"},
    [ACTIVITY_WAITING] = {"waiting", "waiting", REACH_ALL, "Mostly blocked",
                          "locks, children or unanswered calls"},
};

const char *activity_name(enum activity activity) {
    return activities[activity].name;
}

const char *activity_key(enum activity activity) {
    return activities[activity].key;
}

#define FOR_EACH_THREAD(profiler, thread)                                                          \
    for (struct thread_times *thread = (profiler)->threads.items;                                  \
         thread && thread < (profiler)->threads.items + (profiler)->threads.count; thread++)       \
        if (thread->lifetime)

static uint64_t time_within(const struct thread_times *thread, enum reach reach) {
    uint64_t time = 0;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        if (activities[activity].reach <= reach)
            time += thread->by_activity[activity];
    return time;
}

static uint64_t total_within(const struct profiler *profiler, enum reach reach) {
    uint64_t total = 0;
    FOR_EACH_THREAD(profiler, thread)
        total += time_within(thread, reach);
    return total;
}

// The least reach that accounts for half of the run.
static enum reach choose_reach(const struct profiler *profiler) {
    enum reach reach = REACH_WORK;
    while (reach < REACH_ALL && total_within(profiler, reach) < profiler->profile.wall / 2)
        reach++;
    return reach;
}

// Time between calls also holds stops for the tracer and waits for a CPU. Page faults are system
// time, and count as computing.
static double computing_share(const struct profiler *profiler) {
    const struct profile *profile = &profiler->profile;
    uint64_t between = 0;
    FOR_EACH_THREAD(profiler, thread)
        between += thread->by_activity[ACTIVITY_COMPUTING];
    uint64_t in_calls = total_within(profiler, REACH_WORK) - between + profiler->calls * STOP_COST;
    double user = (double)profile->user;
    double system = (double)profile->system;
    if (!profile->has_usage) {
        if (profiler->last_tick == profiler->first_tick)
            return 1;
        double scale = (double)profile->wall / (double)(profiler->last_tick - profiler->first_tick);
        user = scale * (double)profiler->sampled_user;
        system = scale * (double)profiler->sampled_system;
    }
    return fmin(1, (user + fmax(0, system - (double)in_calls)) / (double)MAX(between, 1));
}

// On a crowded machine, a program that wants the CPU also waits for it inside calls that never
// block.
static uint64_t most_for_other_calls(const struct profile *profile) {
    bool wants_cpu = profile->has_usage && profile->user + profile->system > profile->wall / 20;
    return wants_cpu ? profile->system + profile->user / 10 : UINT64_MAX;
}

static void add_idle(struct profile *profile, const char *syscall) {
    profile->idle_threads++;
    size_t at = 0;
    while (at < profile->idle_count && profile->idle[at].syscall != syscall)
        at++;
    if (at == profile->idle_count)
        APPEND(profile->idle, profile->idle_count, (struct idle_threads){syscall, 0});
    struct idle_threads entry = {syscall, profile->idle[at].count + 1};
    for (; at && profile->idle[at - 1].count < entry.count; at--)
        profile->idle[at] = profile->idle[at - 1];
    profile->idle[at] = entry;
}

// A build tool that does some work between long waits for its children is busy, but its waits are
// not what the run's time goes to.
static bool is_left_out(const struct thread_times *thread, enum activity activity,
                        enum reach reach) {
    if (!activity_waits(activity))
        return false;
    return thread->idle || (activities[activity].reach > reach &&
                            (activity == ACTIVITY_WAITING || thread->mostly_waits));
}

static void split_time(struct profiler *profiler, enum reach reach) {
    struct profile *profile = &profiler->profile;
    uint64_t busiest = 0;
    FOR_EACH_THREAD(profiler, thread)
        busiest = MAX(busiest, time_within(thread, reach));
    FOR_EACH_THREAD(profiler, thread) {
        uint64_t engaged = time_within(thread, reach);
        thread->mostly_waits = engaged < thread->lifetime / 2;
        thread->idle = thread->mostly_waits && engaged < busiest / 4;
        if (thread->idle) {
            add_idle(profile, label_text(&profiler->labels, thread->waited_in));
            continue;
        }
        profile->busy_threads++;
        for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
            if (is_left_out(thread, activity, reach))
                profile->mutual_waits += thread->by_activity[activity];
            else
                profile->split[activity] += thread->by_activity[activity];
    }
    uint64_t *computing = &profile->split[ACTIVITY_COMPUTING];
    *computing = (uint64_t)((double)*computing * computing_share(profiler));
    uint64_t *other = &profile->split[ACTIVITY_OTHER_CALLS];
    *other = MIN(*other, most_for_other_calls(profile));
}

static enum activity largest_but(const struct profile *profile, enum activity excluded) {
    enum activity largest = excluded == ACTIVITY_COMPUTING ? ACTIVITY_FILES : ACTIVITY_COMPUTING;
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        if (activity != excluded && profile->split[activity] > profile->split[largest])
            largest = activity;
    return largest;
}

static double percent_of(const struct profile *profile, enum activity activity) {
    return 100 * (double)profile->split[activity] / (double)MAX(profile->busy_time, 1);
}

static void give_verdict(struct profile *profile) {
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        profile->busy_time += profile->split[activity];
    enum activity first = profile->leading = largest_but(profile, ACTIVITY_COUNT);
    enum activity second = largest_but(profile, first);
    uint64_t disk = profile->split[ACTIVITY_FILES] + profile->split[ACTIVITY_SYNCING];
    bool clear = percent_of(profile, first) >= 50;
    const char *verdict = clear                           ? activities[first].verdict
                          : disk > profile->busy_time / 2 ? activities[ACTIVITY_FILES].verdict
                                                          : "Mixed";
    struct buffer text = {};
    buffer_printf(&text, "%s: %.0f%% of the time goes to %s", verdict, percent_of(profile, first),
                  activities[first].goes_to);
    if (!clear)
        buffer_printf(&text, ", and %.0f%% to %s", percent_of(profile, second),
                      activities[second].goes_to);
    buffer_append_char(&text, '.');
    profile->verdict = buffer_text(&text);
}

static struct buffer name_operation(const char *syscall, const char *file, const char *line) {
    struct buffer name = {};
    buffer_printf(&name, "%s%c%s%c%s", syscall, 0, file ? file : "", 0, line ? line : "");
    return name;
}

bool profile_leaves_out(const struct profile *profile, const char *syscall, const char *file,
                        const char *line) {
    AUTO_BUFFER struct buffer name = name_operation(syscall, file, line);
    return interner_has(&profile->left_out, name.data, name.length);
}

static struct cells sum_across_threads(struct profiler *profiler, enum reach reach) {
    struct cells kept = {};
    struct cells left_out = {};
    for (uint32_t i = 0; i < profiler->operations.keys.count; i++) {
        const struct cell *cell = &profiler->operations.items[i];
        struct cell_key key = cell->key;
        bool idle = is_left_out(&profiler->threads.items[key.thread], key.kind, reach);
        key.kind = key.thread = 0;
        amount_add(&cell_at(idle ? &left_out : &kept, &key)->amount, &cell->amount);
    }
    for (uint32_t i = 0; i < left_out.keys.count; i++) {
        const struct cell *cell = &left_out.items[i];
        struct operation operation = cell_operation(cell, &profiler->labels);
        AUTO_BUFFER struct buffer name =
            name_operation(operation.syscall, operation.file, operation.line);
        if (!interner_has(&kept.keys, &cell->key, sizeof cell->key) ||
            cell_at(&kept, &cell->key)->amount.time < cell->amount.time / 10)
            intern(&profiler->profile.left_out, name.data, name.length);
    }
    cells_free(&left_out);
    return kept;
}

static void list_operations(struct profiler *profiler, enum reach reach) {
    struct profile *profile = &profiler->profile;
    struct cells by_file = sum_across_threads(profiler, reach);
    // A line that visits many files is one operation, but for a file that stands out.
    struct cells lines = {};
    for (uint32_t i = 0; i < by_file.keys.count; i++)
        cells_add_across_files(&lines, &by_file.items[i]);
    struct cells rows = {};
    for (uint32_t i = 0; i < by_file.keys.count; i++) {
        const struct cell *cell = &by_file.items[i];
        struct cell_key key = cell->key;
        key.file = NO_LABEL;
        if (cell->key.file &&
            cell->amount.time > cell_at(&lines, &key)->amount.time / 100 * OWN_ROW_PERCENT)
            cell_at(&rows, &cell->key)->amount = cell->amount;
        else
            cells_add_across_files(&rows, cell);
    }
    cells_sort_by_time(&rows);
    for (uint32_t i = 0; i < MIN(rows.keys.count, MOST_OPERATIONS); i++)
        APPEND(profile->operations, profile->operation_count,
               cell_operation(&rows.items[i], &profiler->labels));
    cells_free(&rows);
    cells_free(&lines);
    cells_free(&by_file);
}

void profile_conclude(struct profiler *profiler, const struct event *end) {
    struct profile *profile = &profiler->profile;
    profile->wall = end->time - MIN(end->time, profiler->start);
    profile->user = end->run_end->user_ns;
    profile->system = end->run_end->system_ns;
    profile->peak_resident_bytes = end->run_end->peak_resident_bytes;
    profile->has_usage = profile->peak_resident_bytes != 0;
    FOR_EACH_THREAD(profiler, thread) {
        thread->lifetime = MAX(thread->lifetime, thread->in_calls);
        thread->by_activity[ACTIVITY_COMPUTING] = thread->lifetime - thread->in_calls;
    }
    enum reach reach = choose_reach(profiler);
    split_time(profiler, reach);
    give_verdict(profile);
    list_operations(profiler, reach);
    if (profiler->uses_io_uring)
        profile->notes[profile->note_count++] =
            "The program uses io_uring, whose operations are not system calls and cannot be seen. "
            "Waits for them count as sleeping.";
    if (profiler->filtered)
        profile->notes[profile->note_count++] =
            "Only the selected calls are counted. Time in the others may count as computing.";
}
