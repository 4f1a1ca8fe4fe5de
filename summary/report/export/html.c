// Gathers what the web page shows.
#include "base/alloc.h"
#include "base/digits.h"
#include "summary/report/export/html_state.h"
#include "summary/report/export/page.h"
#include "syscalls/decode.h"

#include <stdlib.h>

struct command_reader {
    struct emitter emitter;
    struct buffer text;
    unsigned arrays; // opened so far; the arguments are in the first
    bool done;
};

static void read_argument(struct emitter *emitter, const struct value *value) {
    struct command_reader *reader = CONTAINER_OF(emitter, struct command_reader, emitter);
    struct buffer *text = &reader->text;
    reader->arrays += value->kind == VALUE_ARRAY;
    reader->done |= value->kind == VALUE_END || text->length > LONGEST_TEXT;
    if (reader->arrays != 1 || reader->done)
        return;
    const char *space = text->length ? " " : "";
    if (value->kind == VALUE_STRING)
        buffer_printf(text, "%s%.*s%s", space, (int)MIN(value->length, LONGEST_TEXT), value->text,
                      value->options & VALUE_IS_TRUNCATED ? "..." : "");
    else if (value->kind == VALUE_MORE)
        buffer_printf(text, "%s...", space);
}

static void note_command(const struct exporter *exporter, struct process *process,
                         const struct call *call) {
    struct command_reader reader = {.emitter.emit = read_argument};
    struct decode_options options = {.string_limit = exporter->run->detail.string_limit};
    decode_arguments(call, PHASE_ENTRY, options, &reader.emitter);
    free(process->command);
    process->command = reader.text.data ? buffer_text(&reader.text) : nullptr;
}

static unsigned power_of(uint64_t value) {
    return value ? significant_bits(value) : 0;
}

static void add_to_spreads(struct html *html, const struct call *call, const struct cost *cost) {
    struct spreads **spreads = DENSE_AT(html->spreads, (size_t)call->syscall->id);
    if (UNLIKELY(!*spreads))
        *spreads = NEW(struct spreads);
    (*spreads)->durations[power_of(cost->time)]++;
    (*spreads)->sizes[power_of(cost->bytes)] += call_moved_bytes(call);
}

static void add_call(struct exporter *exporter, const struct call *call, bool counted) {
    struct html *html = exporter->state;
    struct labels *labels = &exporter->labels;
    struct task_parties parties = parties_of(labels, call->task);
    struct cost cost = exporter_cost(exporter, call);
    uint64_t start = exporter_elapsed(exporter, call->start);
    struct span span = {
        .start = start,
        .end = start + cost.time,
        .calls = counted,
        .time = cost.time,
        .lead = cost.time,
        .syscall = label_syscall(labels, call),
        .file = label_subject(labels, call).file,
        .error = label_errno(labels, call),
        .activity = profile_latest_activity(html->profile),
    };
    timeline_add(&html->timeline, parties.thread, &span);
    if (!counted)
        return;
    bool waits = span.activity == ACTIVITY_WAITING || span.activity == ACTIVITY_SLEEPING;
    cost.work_time = waits ? 0 : cost.time;
    routes_add(&exporter->routes, call, &cost);
    add_to_spreads(html, call, &cost);
    struct process *process = &html->processes.items[parties.process];
    cost_add(&process->cost, &cost);
    if (call_executes(call) && call_succeeded(call))
        note_command(exporter, process, call);
}

static void start_task(struct exporter *exporter, const struct task *task, uint64_t time) {
    struct html *html = exporter->state;
    struct task_parties parties = parties_of(&exporter->labels, task);
    struct lane *lane = timeline_start_lane(&html->timeline, parties.thread);
    lane->start = time;
    lane->end = UINT64_MAX;
    struct process *process = DENSE_AT(html->processes, parties.process);
    if (process->threads++)
        return;
    const struct task_parties *creator = creator_of(&exporter->labels, task);
    process->parent = creator ? creator->process : NO_PARENT;
    process->start = time;
    process->end = UINT64_MAX;
}

static void end_task(struct exporter *exporter, const struct event *event, uint64_t time) {
    struct html *html = exporter->state;
    struct task_parties parties = parties_of(&exporter->labels, event->task);
    struct process *process = &html->processes.items[parties.process];
    html->timeline.lanes.items[parties.thread].end = process->end = time;
    if (event->task->tid == event->task->pid) {
        process->finished = event->task_end.reason == TASK_FINISHED;
        process->status = event->task_end.status;
    }
}

static void open_sinks(struct html *html, const struct export_options *options) {
    static const enum group_key keys[] = {
        [TABLE_CALLS] = GROUP_SYSCALL, [TABLE_FILES] = GROUP_FILE, [TABLE_LINES] = GROUP_LINE};
    html->profile = profile_open(options->filtered);
    for (enum table table = 0; table < TABLE_COUNT; table++)
        html->tables[table] = groups_open(&(struct grouping){{keys[table]}, 1}, options->overhead);
}

static void html_consume(struct exporter *exporter, const struct event *event, bool counted) {
    struct html *html = exporter->state;
    if (UNLIKELY(event->kind == EVENT_RUN_START))
        open_sinks(html, &exporter->options);
    sink_send(html->profile, event);
    for (enum table table = 0; table < TABLE_COUNT; table++)
        sink_send(html->tables[table], event);
    footprint_follow(&html->footprint, &exporter->labels, event);
    if (event->kind == EVENT_CALL)
        add_call(exporter, event->call, counted);
    else if (event->kind == EVENT_TASK_START)
        start_task(exporter, event->task, exporter_elapsed(exporter, event->time));
    else if (event->kind == EVENT_TASK_END)
        end_task(exporter, event, exporter_elapsed(exporter, event->time));
}

static void html_finish(struct exporter *exporter, const struct event *end) {
    AUTO_BUFFER struct buffer data = {};
    html_write_data(&data, exporter, end);
    page_append(&exporter->writer.buffer, &data);
}

static void html_release(void *state) {
    struct html *html = state;
    if (!html->profile)
        return;
    html->profile->close(html->profile);
    for (enum table table = 0; table < TABLE_COUNT; table++)
        html->tables[table]->close(html->tables[table]);
    timeline_free(&html->timeline);
    footprint_free(&html->footprint);
    for (size_t i = 0; i < html->processes.count; i++)
        free(html->processes.items[i].command);
    free(html->processes.items);
    for (size_t i = 0; i < html->spreads.count; i++)
        free(html->spreads.items[i]);
    free((void *)html->spreads.items);
}

const struct format html_format = {
    .needs = {.memory = true, .files = true, .endpoints = true, .stacks = true},
    .weighted = true,
    .state_size = sizeof(struct html),
    .consume = html_consume,
    .finish = html_finish,
    .release = html_release,
};
