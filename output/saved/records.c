#include "output/saved/records.h"

#include "base/alloc.h"
#include "output/saved/varint.h"
#include "syscalls/capture_plan.h"

#include <limits.h>
#include <obstack.h>
#include <stdlib.h>

// An obstack ends the process if memory runs out, as base/alloc.h does.
#define obstack_chunk_alloc malloc
#define obstack_chunk_free free

struct living_task {
    struct task task;
    bool pending; // `call` has been announced, and has not ended
    struct call call;
    struct buffer memory[PHASE_COUNT], descriptors[PHASE_COUNT];
};

struct list {
    void **items;
    size_t count;
};

struct records {
    struct sink *sink;
    struct cursor columns[COLUMN_COUNT];
    struct cursor record;
    uint64_t time;
    struct run run;
    struct saved_scope scope;
    struct run_end end;
    bool ended;
    struct obstack definitions;
    struct list tasks, files, locations, stacks;
    struct history history[HISTORY_SIZE];
};

static bool require(struct records *records, bool condition) {
    records->record.broken |= !condition;
    return !records->record.broken;
}

static uint64_t take_at_most(struct records *records, uint64_t most) {
    uint64_t value = take_number(&records->record);
    return require(records, value <= most) ? value : 0;
}

#define MEANING_OF(records, codes, code)                                                           \
    ((codes)[require(records, (code) < COUNT_OF(codes)) ? (code) : 0])

static void *element(struct records *records, const struct list *list, uint64_t index) {
    return require(records, index < list->count && list->items[index]) ? list->items[index] : NULL;
}

// Zero stands for none.
static void *optional_element(struct records *records, const struct list *list, uint64_t number) {
    return number ? element(records, list, number - 1) : NULL;
}

static void *allocate(struct records *records, size_t count, size_t size) {
    // An obstack counts in ints.
    if (!require(records, count <= INT_MAX / 2 / size))
        return NULL;
    return memset(obstack_alloc(&records->definitions, count * size), 0, count * size);
}

static char *take_optional_text(struct records *records) {
    uint64_t size = take_number(&records->record);
    if (!size)
        return NULL;
    struct cursor bytes = take_bytes(&records->record, size - 1);
    char *text = allocate(records, cursor_left(&bytes) + 1, 1);
    return text ? memcpy(text, bytes.at, cursor_left(&bytes)) : NULL;
}

static char *take_text(struct records *records) {
    char *text = take_optional_text(records);
    require(records, text != NULL);
    return text;
}

static void take_name(struct records *records, char name[TASK_NAME_SIZE]) {
    struct cursor bytes = take_bytes(&records->record, take_at_most(records, TASK_NAME_SIZE) - 1);
    memset(name, 0, TASK_NAME_SIZE);
    memcpy(name, bytes.at, cursor_left(&bytes));
}

static struct living_task *take_task(struct records *records) {
    return element(records, &records->tasks, take_number(&records->record));
}

static struct snapshot take_memory(struct records *records, const struct call *call,
                                   struct buffer *into) {
    struct cursor *column = &records->columns[COLUMN_MEMORY];
    into->length = 0;
    for (uint64_t tag; (tag = take_at_most(records, PIECE_AT_ADDRESS)) != PIECE_END;) {
        uint64_t address = tag == PIECE_AT_ADDRESS ? take_number(&records->record)
                                                   : call->args[tag - PIECE_AT_ARGS];
        struct cursor bytes = take_bytes(column, take_number(&records->record));
        struct snapshot_piece piece = {address, cursor_left(&bytes)};
        size_t size = sizeof piece + roundup(piece.length, sizeof(uint64_t));
        char *at = buffer_reserve(into, size);
        memset(at + size - sizeof(uint64_t), 0, sizeof(uint64_t));
        memcpy(mempcpy(at, &piece, sizeof piece), bytes.at, piece.length);
        into->length += size;
    }
    require(records, !column->broken);
    return (struct snapshot){into->data, into->length};
}

static struct descriptor_list take_descriptors(struct records *records, uint64_t *last_file,
                                               struct buffer *into) {
    size_t count = take_count(&records->record);
    if (!count)
        return (struct descriptor_list){0};
    struct descriptor *items = (void *)buffer_reserve(into, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i].fd = (int)take_signed(&records->record);
        *last_file += take_signed(&records->record);
        items[i].file = optional_element(records, &records->files, *last_file);
    }
    return (struct descriptor_list){items, count};
}

static void take_words(struct records *records, struct call *call, uint64_t *words) {
    for (uint64_t changed = take_at_most(records, (1U << WORD_COUNT) - 1); changed;
         changed &= changed - 1)
        words[__builtin_ctzll(changed)] += take_signed(&records->record);
    call->result = (int64_t)words[WORD_RESULT];
    memcpy(call->args, &words[WORD_ARGS], sizeof call->args);
    call->address = words[WORD_ADDRESS];
    call->stack = optional_element(records, &records->stacks, words[WORD_STACK]);
    call->outcome = MEANING_OF(records, saved_outcomes, words[WORD_OUTCOME]);
    call->announced = words[WORD_ANNOUNCED];
    call->abi = MEANING_OF(records, saved_abis, words[WORD_ABI]);
    call->syscall = syscall_by_number(call->abi, call->number);
    call->tampering = 0;
    for (size_t bit = 0; words[WORD_TAMPERING] && bit < COUNT_OF(saved_tamperings); bit++)
        call->tampering |= words[WORD_TAMPERING] >> bit & 1 ? saved_tamperings[bit] : 0;
    call->resumes =
        words[WORD_RESUMES] ? syscall_by_number(call->abi, words[WORD_RESUMES] - 1) : NULL;
}

// Returns the task whose `call` it has filled in, and advances the time. NULL if it is malformed.
static struct living_task *take_call(struct records *records) {
    struct living_task *task = take_task(records);
    if (UNLIKELY(!task))
        return NULL;
    struct call *call = &task->call;
    call->number = take_number(&records->record);
    struct history *history = &records->history[history_index(task->task.slot, call->number)];
    take_words(records, call, history->words);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        call->memory[phase] = take_memory(records, call, &task->memory[phase]);
        call->descriptors[phase] =
            take_descriptors(records, &history->file[phase], &task->descriptors[phase]);
    }
    struct cursor *columns = records->columns;
    call->start = records->time + take_signed(&columns[COLUMN_GAPS]);
    call->duration = take_number(&columns[COLUMN_DURATIONS]);
    uint64_t time = call->start + call->duration + take_signed(&columns[COLUMN_LAGS]);
    bool whole = !columns[COLUMN_GAPS].broken && !columns[COLUMN_DURATIONS].broken &&
                 !columns[COLUMN_LAGS].broken;
    bool timely = records->time <= time && records->run.start <= call->start && call->start <= time;
    if (UNLIKELY(!require(records, whole && timely))) {
        task->pending = false;
        return NULL;
    }
    records->time = time;
    return task;
}

static void deliver(struct records *records, struct event *event) {
    event->time = records->time;
    if (LIKELY(!records->record.broken))
        sink_send(records->sink, event);
}

static void read_call(struct records *records, bool entry) {
    struct living_task *task = take_call(records);
    if (UNLIKELY(!task))
        return;
    task->pending = require(records, entry == (task->call.outcome == CALL_PENDING)) && entry;
    struct event event;
    event.kind = entry ? EVENT_CALL_ENTRY : EVENT_CALL;
    event.task = &task->task;
    event.call = &task->call;
    deliver(records, &event);
}

static void take_recorded_calls(struct records *records) {
    struct cursor *record = &records->record;
    for (size_t code = 0, abis = take_count(record); code < abis; code++) {
        size_t count = take_count(record);
        struct cursor flags = take_bytes(record, count);
        // The last flag stands for all higher numbers.
        for (size_t i = 0; count && code < COUNT_OF(saved_abis) && i <= SYSCALL_NUMBER_LIMIT; i++)
            records->scope.calls.members[saved_abis[code]][i] = flags.at[MIN(i, count - 1)];
    }
}

static void take_run(struct records *records) {
    enum { SECONDS_PER_DAY = 24 * 60 * 60 };
    struct cursor *record = &records->record;
    struct run *run = &records->run;
    run->start = records->time;
    run->realtime_offset = (int64_t)take_signed(record);
    run->utc_offset = (int32_t)take_signed(record);
    require(records, labs(run->utc_offset) <= 2L * SECONDS_PER_DAY);
    run->attach_count = take_at_most(records, INT_MAX);
    size_t count = take_count(record);
    char **command = allocate(records, count + 1, sizeof(char *));
    for (size_t i = 0; command && i < count; i++)
        command[i] = take_text(records);
    run->command = command;
    uint64_t details = take_number(record);
    for (size_t bit = 0; bit < COUNT_OF(saved_details); bit++)
        ((bool *)&run->detail)[saved_details[bit]] = details >> bit & 1;
    run->detail.string_limit = (uint32_t)take_at_most(records, UINT32_MAX);
    records->scope.sample_interval = take_number(record);
    take_recorded_calls(records);
}

static void read_file(struct records *records) {
    struct file *file = allocate(records, 1, sizeof *file);
    if (!file)
        return;
    uint64_t kind = take_number(&records->record);
    file->id = (uint32_t)records->files.count;
    file->kind = kind < COUNT_OF(saved_file_kinds) ? saved_file_kinds[kind] : FILE_OTHER;
    file->deleted = take_number(&records->record);
    file->device = take_number(&records->record);
    file->path = take_text(records);
    file->endpoint = take_optional_text(records);
    APPEND(records->files.items, records->files.count, file);
    deliver(records, &(struct event){.kind = EVENT_FILE, .file = file});
}

static void read_location(struct records *records) {
    struct location *location = allocate(records, 1, sizeof *location);
    if (!location)
        return;
    location->id = (uint32_t)records->locations.count;
    location->object = take_optional_text(records);
    location->offset = take_number(&records->record);
    location->function_offset = take_number(&records->record);
    location->frame_count = (uint32_t)take_count(&records->record);
    require(records, location->frame_count > 0);
    struct source_frame *frames = allocate(records, location->frame_count, sizeof *frames);
    for (uint32_t i = 0; frames && i < location->frame_count; i++) {
        frames[i].function = take_optional_text(records);
        frames[i].file = take_optional_text(records);
        frames[i].line = (uint32_t)take_at_most(records, UINT32_MAX);
    }
    location->frames = frames;
    APPEND(records->locations.items, records->locations.count, location);
    deliver(records, &(struct event){.kind = EVENT_LOCATION, .location = location});
}

static void read_stack(struct records *records) {
    struct stack *stack = allocate(records, 1, sizeof *stack);
    if (!stack)
        return;
    stack->id = (uint32_t)records->stacks.count;
    stack->truncated = take_number(&records->record);
    stack->depth = (uint32_t)take_count(&records->record);
    const struct location **locations = allocate(records, stack->depth, sizeof(void *));
    for (uint32_t i = 0; locations && i < stack->depth; i++)
        locations[i] = element(records, &records->locations, take_number(&records->record));
    stack->locations = locations;
    APPEND(records->stacks.items, records->stacks.count, stack);
    deliver(records, &(struct event){.kind = EVENT_STACK, .stack = stack});
}

static void read_task_start(struct records *records) {
    struct list *tasks = &records->tasks;
    struct task started = {.slot = (uint32_t)take_at_most(records, tasks->count)};
    started.tid = (pid_t)take_at_most(records, INT_MAX);
    started.pid = (pid_t)take_at_most(records, INT_MAX);
    started.creator = (pid_t)take_at_most(records, INT_MAX);
    take_name(records, started.name);
    if (started.slot == tasks->count)
        APPEND(tasks->items, tasks->count, NULL);
    if (!require(records, !tasks->items[started.slot]))
        return;
    struct living_task *task = tasks->items[started.slot] = NEW(struct living_task);
    task->task = started;
    task->call.task = &task->task;
    deliver(records, &(struct event){.kind = EVENT_TASK_START, .task = &task->task});
}

static void free_task(struct records *records, struct living_task *task) {
    records->tasks.items[task->task.slot] = NULL;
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
    struct living_task *successor = NULL;
    if (event.task_end.reason == TASK_SUPERSEDED)
        successor = take_task(records);
    else
        event.task_end.status = (int)take_at_most(records, UINT32_MAX);
    if (!require(records, successor != task))
        return;
    event.task_end.successor = successor ? &successor->task : NULL;
    deliver(records, &event);
    if (successor)
        successor->task.tid = task->task.tid;
    free_task(records, task);
}

static void read_signal(struct records *records, struct event *event) {
    siginfo_t info = {0};
    event->signal.number = (int)take_at_most(records, NSIG - 1);
    event->signal.address = take_number(&records->record);
    event->signal.stack =
        optional_element(records, &records->stacks, take_number(&records->record));
    struct cursor bytes = take_bytes(&records->record, take_at_most(records, sizeof info));
    memcpy(&info, bytes.at, cursor_left(&bytes));
    event->signal.info = event->kind == EVENT_SIGNAL ? &info : NULL;
    deliver(records, event);
    event->signal.info = NULL;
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
        read_signal(records, &event);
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
    if (!require(records, time >= records->time && (kind == RECORD_RUN_START) == !records->sink))
        return;
    records->time = time;
    switch (kind) {
    case RECORD_RUN_START:
        take_run(records);
        break;
    case RECORD_FILE:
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
        else if (kind >= RECORD_RUN_START &&
                 kind <= RECORD_RUN_END) // others are from later releases
            read_event(records, (enum record_kind)kind);
        if (UNLIKELY(records->record.broken))
            return "a record is malformed";
    }
    return NULL;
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

void records_start(struct records *records, struct sink *sink) {
    records->sink = sink;
    deliver(records, &(struct event){.kind = EVENT_RUN_START, .run = &records->run});
}

const struct run_end *records_end(const struct records *records) {
    return records->ended ? &records->end : NULL;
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
    struct records *records = NEW(struct records);
    obstack_init(&records->definitions);
    return records;
}

void records_free(struct records *records) {
    for (size_t i = 0; i < records->tasks.count; i++)
        if (records->tasks.items[i])
            free_task(records, records->tasks.items[i]);
    free((void *)records->tasks.items);
    free((void *)records->files.items);
    free((void *)records->locations.items);
    free((void *)records->stacks.items);
    obstack_free(&records->definitions, NULL);
    free(records);
}
