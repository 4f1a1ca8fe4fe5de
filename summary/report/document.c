#include "summary/report/document.h"

#include "base/alloc.h"
#include "output/json_writer.h"
#include "syscalls/names.h"

#include <math.h>
#include <sys/wait.h>

static void write_name(struct json_writer *json, const char *key, const char *name) {
    if (name)
        json_label(json, key, name);
    else
        json_none(json, key);
}

static struct json_writer open_document(struct buffer *out, const struct grouping *grouping) {
    struct json_writer json = {.out = out};
    json_open_object(&json, nullptr);
    json_unsigned(&json, "format", SUMMARY_FORMAT);
    json_open_array(&json, "by");
    for (size_t i = 0; i < grouping->count; i++)
        json_label(&json, nullptr, group_key_name(grouping->keys[i]));
    json_close_array(&json);
    return json;
}

static void close_document(struct json_writer *json) {
    json_close_object(json);
    json_end_line(json);
}

static void write_amounts(struct json_writer *json, uint64_t calls, uint64_t errors, uint64_t time,
                          uint64_t bytes) {
    json_unsigned(json, "calls", calls);
    json_unsigned(json, "errors", errors);
    json_seconds(json, "seconds", time);
    json_unsigned(json, "bytes", bytes);
}

static void write_totals(struct json_writer *json, const struct totals *totals) {
    write_amounts(json, totals->calls, totals->errors, totals->time, totals->bytes);
    json_unsigned(json, "average_bytes", totals_average_size(totals));
    json_seconds(json, "p50_seconds", totals_percentile(totals, 50));
    json_seconds(json, "p99_seconds", totals_percentile(totals, 99));
    json_seconds(json, "max_seconds", totals->longest);
}

static void write_row(struct json_writer *json, const struct groups *groups, uint32_t row,
                      bool idle) {
    const struct grouping *grouping = groups_grouping(groups);
    json_open_object(json, nullptr);
    for (size_t key = 0; key < grouping->count; key++) {
        struct group_value value = groups_value(groups, row, key);
        write_name(json, group_key_name(grouping->keys[key]), value.text);
        if (value.id)
            json_signed(json, grouping->keys[key] == GROUP_PROCESS ? "pid" : "tid", value.id);
    }
    write_totals(json, groups_totals(groups, row));
    if (idle)
        json_bool(json, "idle", true);
    json_close_object(json);
}

static bool is_idle(const struct groups *groups, uint32_t row, const struct profile *profile) {
    const struct grouping *grouping = groups_grouping(groups);
    return profile && grouping->count == grouping_by_operation.count &&
           memcmp(grouping->keys, grouping_by_operation.keys, sizeof grouping->keys) == 0 &&
           profile_leaves_out(profile, groups_value(groups, row, 0).text,
                              groups_value(groups, row, 1).text, groups_value(groups, row, 2).text);
}

// The waits that a profile leaves out come last. `profile` may be null.
static void write_groups(struct json_writer *json, const struct groups *groups,
                         enum group_order order, const struct profile *profile) {
    AUTO_FREE uint32_t *rows = groups_sorted(groups, order);
    uint32_t idle_count = 0;
    struct totals total = {};
    json_open_array(json, "rows");
    for (uint32_t i = 0; i < groups_count(groups); i++) {
        totals_merge(&total, groups_totals(groups, rows[i]));
        if (is_idle(groups, rows[i], profile))
            rows[idle_count++] = rows[i];
        else
            write_row(json, groups, rows[i], false);
    }
    for (uint32_t i = 0; i < idle_count; i++)
        write_row(json, groups, rows[i], true);
    json_close_array(json);
    json_open_object(json, "total");
    write_totals(json, &total);
    json_close_object(json);
    histogram_free(&total.durations);
}

static void write_measures(struct json_writer *json, const struct measure_name *names,
                           const struct measure *measures, size_t count, uint32_t runs) {
    for (size_t i = 0; i < count; i++) {
        json_double(json, names[i].mean, measures[i].mean);
        if (runs > 1)
            json_double(json, names[i].deviation, sqrt(measures[i].variance));
    }
}

static void write_stored_keys(struct json_writer *json, const struct stored *stored, uint32_t row) {
    const char *texts[GROUP_KEY_COUNT];
    stored_row_texts(stored, row, texts);
    for (size_t i = 0; i < stored->grouping.count; i++)
        write_name(json, group_key_name(stored->grouping.keys[i]), texts[i]);
}

static void write_stored_row(struct json_writer *json, const char *key, const struct stored *stored,
                             const struct stored_row *row) {
    json_open_object(json, key);
    if (!key)
        write_stored_keys(json, stored, (uint32_t)(row - stored->rows));
    write_measures(json, quantity_names, row->of, QUANTITY_COUNT, stored->runs);
    json_close_object(json);
}

static void write_means(struct json_writer *json, const struct stored *runs,
                        enum group_order order) {
    AUTO_FREE uint32_t *rows = stored_sorted(runs, order);
    json_open_array(json, "rows");
    for (uint32_t i = 0; i < runs->keys.count; i++)
        write_stored_row(json, nullptr, runs, &runs->rows[rows[i]]);
    json_close_array(json);
    write_stored_row(json, "total", runs, &runs->total);
}

static void write_run_times(struct json_writer *json, const struct stored *stored) {
    json_unsigned(json, "runs", stored->runs);
    write_measures(json, run_time_names, stored->times, RUN_TIME_COUNT, stored->runs);
}

static void write_run(struct json_writer *json, const struct run_facts *run,
                      const struct stored *runs) {
    const struct run_end *end = &run->end;
    json_open_object(json, "run");
    json_open_array(json, "command");
    for (char *const *word = run->command; *word; word++)
        json_label(json, nullptr, *word);
    json_close_array(json);
    json_seconds(json, "started", run->started);
    if (WIFSIGNALED(end->status))
        write_name(json, "signal", signal_name(WTERMSIG(end->status)));
    else if (run->command[0])
        json_signed(json, "exit_status", WEXITSTATUS(end->status));
    json_bool(json, "interrupted", end->interrupted);
    if (runs) {
        write_run_times(json, runs);
    } else {
        json_unsigned(json, "runs", 1);
        const uint64_t times[RUN_TIME_COUNT] = {run->wall, end->user_ns, end->system_ns};
        for (enum run_time time = 0; time < RUN_TIME_COUNT; time++)
            if (time == TIME_WALL || end->peak_resident_bytes)
                json_seconds(json, run_time_names[time].mean, times[time]);
    }
    if (end->peak_resident_bytes)
        json_unsigned(json, "peak_resident_bytes", end->peak_resident_bytes);
    json_close_object(json);
}

static void write_operation(struct json_writer *json, const struct operation *operation) {
    write_name(json, "syscall", operation->syscall);
    write_name(json, "file", operation->file);
    json_unsigned(json, "files", operation->file_count);
    write_name(json, "line", operation->line);
    write_amounts(json, operation->calls, operation->errors, operation->time, operation->bytes);
}

static void write_profile(struct json_writer *json, const struct profile *profile) {
    json_open_object(json, "profile");
    json_label(json, "verdict", profile->verdict);
    json_label(json, "leading", activity_key(profile->leading));
    json_open_object(json, "seconds");
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        json_seconds(json, activity_key(activity), profile->split[activity]);
    json_close_object(json);
    json_unsigned(json, "busy_threads", profile->busy_threads);
    json_unsigned(json, "idle_threads", profile->idle_threads);
    json_open_array(json, "operations");
    for (size_t i = 0; i < profile->operation_count; i++) {
        json_open_object(json, nullptr);
        write_operation(json, &profile->operations[i]);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "notes");
    for (size_t i = 0; i < profile->note_count; i++)
        json_label(json, nullptr, profile->notes[i]);
    json_close_array(json);
    json_close_object(json);
}

static void write_findings(struct json_writer *json, const struct profile *profile) {
    json_open_array(json, "findings");
    for (size_t i = 0; i < profile->finding_count; i++) {
        const struct finding *finding = &profile->findings[i];
        json_open_object(json, nullptr);
        json_label(json, "kind", finding->kind);
        json_label(json, "evidence", finding->evidence);
        json_label(json, "cure", finding->cure);
        write_name(json, "function", finding->function);
        write_operation(json, &finding->operation);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_spent(struct json_writer *json, enum metric metric, uint64_t spent) {
    if (metric == METRIC_TIME)
        json_seconds(json, "spent", spent);
    else
        json_unsigned(json, "spent", spent);
}

static void write_budget(struct json_writer *json, const struct budget_result *result) {
    json_open_object(json, nullptr);
    json_label(json, "budget", result->budget->text);
    json_bool(json, "met", result->met);
    write_spent(json, result->budget->metric, result->spent);
    json_open_array(json, "sites");
    for (size_t i = 0; i < result->worst_count; i++) {
        json_open_object(json, nullptr);
        write_name(json, "line", result->worst[i].line);
        write_name(json, "function", result->worst[i].function);
        write_spent(json, result->budget->metric, result->worst[i].spent);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

void document_write(struct buffer *out, const struct document *document) {
    struct json_writer json = open_document(out, groups_grouping(document->groups));
    write_run(&json, document->run, document->runs);
    if (document->runs)
        write_means(&json, document->runs, document->order);
    else
        write_groups(&json, document->groups, document->order, document->profile);
    if (document->profile) {
        write_profile(&json, document->profile);
        write_findings(&json, document->profile);
    }
    if (document->budget_count) {
        json_open_array(&json, "budgets");
        for (size_t i = 0; i < document->budget_count; i++)
            write_budget(&json, &document->budgets[i]);
        json_close_array(&json);
    }
    close_document(&json);
}

static void write_thread(struct json_writer *json, const struct thread_view *thread) {
    json_open_object(json, nullptr);
    json_signed(json, "pid", thread->party.pid);
    json_signed(json, "tid", thread->party.tid);
    json_label(json, "name", thread->party.name);
    if (thread->has_cpu)
        json_seconds(json, "cpu_seconds", thread->cpu);
    write_name(json, "syscall", thread->syscall);
    if (thread->syscall) {
        json_seconds(json, "blocked_seconds", thread->blocked_for);
        write_name(json, "file", thread->file);
        write_name(json, "stack", thread->stack);
    }
    json_close_object(json);
}

void interval_write(struct buffer *out, const struct interval *interval, enum group_order order) {
    struct json_writer json = open_document(out, groups_grouping(interval->groups));
    json_open_object(&json, "interval");
    json_seconds(&json, "start", interval->start);
    json_seconds(&json, "seconds", interval->length);
    json_bool(&json, "last", interval->is_last);
    if (interval->has_cpu)
        json_seconds(&json, "cpu_seconds", interval->cpu);
    json_unsigned(&json, "resident_bytes", interval->resident_bytes);
    json_unsigned(&json, "processes", interval->process_count);
    json_unsigned(&json, "threads", interval->thread_count);
    json_close_object(&json);
    json_open_array(&json, "threads");
    for (size_t i = 0; i < interval->thread_count; i++)
        write_thread(&json, &interval->threads[i]);
    json_close_array(&json);
    write_groups(&json, interval->groups, order, nullptr);
    close_document(&json);
}

static void write_significance(struct json_writer *json, const struct comparison *comparison,
                               struct measure before, struct measure after) {
    enum significance significance = comparison_significance(comparison, before, after);
    if (significance == SIGNIFICANCE_UNKNOWN)
        json_none(json, "beyond_noise");
    else
        json_bool(json, "beyond_noise", significance == BEYOND_NOISE);
}

static void write_change(struct json_writer *json, const struct comparison *comparison,
                         const struct stored_row *before, const struct stored_row *after) {
    write_stored_row(json, "before", comparison->before, before);
    write_stored_row(json, "after", comparison->after, after);
    write_significance(json, comparison, before->of[QUANTITY_SECONDS], after->of[QUANTITY_SECONDS]);
}

void comparison_write(struct buffer *out, const struct comparison *comparison) {
    const struct stored *before = comparison->before;
    const struct stored *after = comparison->after;
    struct json_writer json = open_document(out, &before->grouping);
    json_open_object(&json, "run");
    json_open_object(&json, "before");
    write_run_times(&json, before);
    json_close_object(&json);
    json_open_object(&json, "after");
    write_run_times(&json, after);
    json_close_object(&json);
    write_significance(&json, comparison, before->times[TIME_WALL], after->times[TIME_WALL]);
    json_close_object(&json);
    json_open_array(&json, "changes");
    for (uint32_t i = 0; i < before->keys.count; i++) {
        uint32_t row = comparison->order[i];
        json_open_object(&json, nullptr);
        write_stored_keys(&json, before, row);
        write_change(&json, comparison, &before->rows[row], &after->rows[row]);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_open_object(&json, "total");
    write_change(&json, comparison, &before->total, &after->total);
    json_close_object(&json);
    close_document(&json);
}
