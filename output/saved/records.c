#include "output/saved/records.h"

#include "base/alloc.h"
#include "output/saved/reader.h"

#include <limits.h>
#include <stdlib.h>

static void read_task_start(struct records *records) {
    struct list *tasks = &records->tasks;
    struct task started = {.slot = (uint32_t)take_at_most(records, tasks->count)};
    started.tid = (pid_t)take_at_most(records, INT_MAX);
    started.pid = (pid_t)take_at_most(records, INT_MAX);
    started.creator = (pid_t)take_at_most(records, INT_MAX);
    take_name(records, started.name);
    if (started.slot == tasks->count)
        APPEND(tasks->items, tasks->count, nullptr);
    if (!require(records, !tasks->items[started.slot]))
        return;
    struct living_task *task = tasks->items[started.slot] = NEW(struct living_task);
    task->task = started;
    task->call.task = &task->task;
    deliver(records, &(struct event){.kind = EVENT_TASK_START, .task = &task->task});
}

static void free_task(struct records *records, struct living_task *task) {
    records->tasks.items[task->task.slot] = nullptr;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        buffer_free(&task->memory[phase]);
        buffer_free(&task->descriptors[phase]);
    }
    free(task);
}

static void read_task_end(struct records *records, struct living_task *task) {
    struct event event = {.kind = EVENT_TASK_END, .task = &task->task};
    uint64_t code = take_number(&records->record);
    event.task_end.reason = MEANING_OF(records, saved_end_reasons, code);
    struct living_task *successor = nullptr;
    if (event.task_end.reason == TASK_SUPERSEDED)
        successor = take_task(records);
    else
        event.task_end.status = (int)take_at_most(records, UINT32_MAX);
    if (!require(records, successor != task))
        return;
    event.task_end.successor = successor ? &successor->task : nullptr;
    deliver(records, &event);
    if (successor)
        successor->task.tid = task->task.tid;
    free_task(records, task);
}

static void read_signal(struct records *records, struct event event) {
    siginfo_t info = {};
    struct identities identities;
    event.signal.number = (int)take_at_most(records, NSIG - 1);
    event.signal.address = take_number(&records->record);
    event.signal.stack = optional_element(records, &records->stacks, take_number(&records->record));
    struct cursor bytes = take_bytes(&records->record, take_at_most(records, sizeof info));
    memcpy(&info, bytes.at, cursor_left(&bytes));
    event.signal.info = event.kind == EVENT_SIGNAL ? &info : nullptr;
    if (take_number(&records->record))
        event.signal.identities = take_identities(records, &identities);
    deliver(records, &event);
}

static void read_sample(struct records *records, struct living_task *task) {
    struct event event = {.kind = EVENT_TASK_SAMPLE, .task = &task->task};
    event.sample.user_ns = take_number(&records->record);
    event.sample.system_ns = take_number(&records->record);
    event.sample.resident_bytes = take_number(&records->record);
    if (take_number(&records->record)) {
        event.sample.call = &task->call;
        require(records, take_call(records) == task);
    }
    deliver(records, &event);
}

static void read_task_event(struct records *records, enum record_kind kind) {
    struct living_task *task = take_task(records);
    if (!task)
        return;
    struct event event = {.task = &task->task};
    if (kind == RECORD_TASK_END) {
        read_task_end(records, task);
    } else if (kind == RECORD_TASK_SAMPLE) {
        read_sample(records, task);
    } else if (kind == RECORD_TASK_RENAME) {
        take_name(records, task->task.name);
        event.kind = EVENT_TASK_RENAME;
        deliver(records, &event);
    } else {
        event.kind = kind == RECORD_SIGNAL ? EVENT_SIGNAL : EVENT_GROUP_STOP;
        read_signal(records, event);
    }
}

static void end_run(struct records *records) {
    deliver(records, &(struct event){.kind = EVENT_RUN_END, .run_end = &records->end});
    records->ended = !records->record.broken;
}

static void read_run_end(struct records *records) {
    records->end.status = (int)take_at_most(records, UINT32_MAX);
    records->end.interrupted = take_number(&records->record);
    records->end.user_ns = take_number(&records->record);
    records->end.system_ns = take_number(&records->record);
    records->end.peak_resident_bytes = take_number(&records->record);
    end_run(records);
}

static void read_event(struct records *records, enum record_kind kind) {
    uint64_t time = records->time + take_signed(&records->record);
    if (!require(records, time >= records->time && time < TIME_LIMIT &&
                              (kind == RECORD_RUN_START) == !records->sink))
        return;
    records->time = time;
    switch (kind) {
    case RECORD_RUN_START:
        take_run(records);
        break;
    case RECORD_FILE:
        if (!records->omits_files)
            read_file(records);
        break;
    case RECORD_LOCATION:
        read_location(records);
        break;
    case RECORD_STACK:
        read_stack(records);
        break;
    case RECORD_TASK_START:
        read_task_start(records);
        break;
    case RECORD_TICK:
        deliver(records, &(struct event){.kind = EVENT_TICK});
        break;
    case RECORD_RUN_END:
        read_run_end(records);
        break;
    default:
        read_task_event(records, kind);
    }
}

static bool find_columns(struct records *records, struct cursor block) {
    size_t count = take_count(&block);
    struct cursor sizes = block;
    for (size_t i = 0; i < count; i++)
        take_number(&block);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        records->columns[i] = take_bytes(&block, take_number(&sizes));
    return count >= COLUMN_COUNT && !block.broken;
}

// Any other is from a later release, and is skipped.
static bool is_known(uint64_t kind) {
    return kind >= RECORD_RUN_START && kind <= RECORD_RUN_END;
}

const char *records_read(struct records *records, const char *block, size_t size) {
    if (!find_columns(records, (struct cursor){.at = block, .end = block + size}))
        return "its columns do not fit it";
    struct cursor *column = &records->columns[COLUMN_RECORDS];
    while (cursor_left(column) && !records->ended) {
        uint64_t kind = take_number(column);
        records->record = take_bytes(column, take_number(column));
        if (UNLIKELY(column->broken))
            return "a record does not fit it";
        if (LIKELY(kind == RECORD_CALL || kind == RECORD_CALL_ENTRY))
            read_call(records, kind == RECORD_CALL_ENTRY);
        else if (is_known(kind))
            read_event(records, (enum record_kind)kind);
        if (UNLIKELY(records->record.broken))
            return "a record is malformed";
    }
    return nullptr;
}

const char *records_read_head(struct records *records, const char *block, size_t size) {
    const char *fault = records_read(records, block, size);
    return fault || records->run.command ? fault : "it does not describe the run";
}

const struct run *records_run(const struct records *records) {
    return &records->run;
}

const struct saved_scope *records_scope(const struct records *records) {
    return &records->scope;
}

void records_omit_files(struct records *records) {
    records->omits_files = true;
}

void records_start(struct records *records, struct sink *sink) {
    records->sink = sink;
    deliver(records, &(struct event){.kind = EVENT_RUN_START, .run = &records->run});
}

const struct run_end *records_end(const struct records *records) {
    return records->ended ? &records->end : nullptr;
}

void records_cut_off(struct records *records) {
    records->record.broken = false;
    for (size_t i = 0; i < records->tasks.count; i++) {
        struct living_task *task = records->tasks.items[i];
        if (!task)
            continue;
        struct call *call = &task->call;
        call->outcome = CALL_DETACHED;
        call->announced = true;
        call->duration = records->time - call->start;
        if (task->pending)
            deliver(records, &(struct event){EVENT_CALL, .task = &task->task, .call = call});
        deliver(records, &(struct event){EVENT_TASK_END, .task = &task->task,
                                         .task_end.reason = TASK_DETACHED});
        free_task(records, task);
    }
    records->end = (struct run_end){.interrupted = true};
    end_run(records);
}

struct records *records_new(void) {
    return NEW(struct records);
}

void records_free(struct records *records) {
    for (size_t i = 0; i < records->tasks.count; i++)
        if (records->tasks.items[i])
            free_task(records, records->tasks.items[i]);
    free((void *)records->tasks.items);
    free((void *)records->files.items);
    free((void *)records->locations.items);
    free((void *)records->stacks.items);
    for (size_t i = 0; i < records->allocations.count; i++)
        free(records->allocations.items[i]);
    free((void *)records->allocations.items);
    free(records);
}
