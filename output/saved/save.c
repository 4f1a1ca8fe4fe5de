#include "output/saved/save.h"

#include "base/alloc.h"
#include "base/dense.h"
#include "output/saved/blocks.h"
#include "output/saved/varint.h"
#include "syscalls/capture_plan.h"

#include <stdlib.h>

// Small enough to compress between two looks at the rings.
enum { BLOCK_TARGET_SIZE = 128 * 1024, SNAPSHOT_MAX_SIZE = 1 << 30 };

struct saver {
    struct sink sink;
    struct saved_scope scope;
    struct block_writer blocks;
    struct buffer parts[1 + COLUMN_COUNT]; // the list of the columns' sizes, then the columns
    struct buffer *columns;
    uint64_t time;
    // A reader takes only the next unused number for a task, or that of one that has ended.
    DENSE_ARRAY(uint32_t) task_numbers; // by slot
    DENSE_ARRAY(uint32_t) free_numbers;
    size_t free_count;
    uint32_t next_number;
    struct history history[HISTORY_SIZE];
};

static uint64_t code_of(const uint8_t *codes, unsigned value) {
    uint64_t code = 0;
    while (codes[code] != value)
        code++;
    return code;
}

static uint64_t bits_of(const uint8_t *codes, size_t count, unsigned flags) {
    uint64_t bits = 0;
    for (size_t bit = 0; flags && bit < count; bit++)
        bits |= flags & codes[bit] ? 1U << bit : 0;
    return bits;
}

static uint32_t task_number(const struct saver *saver, const struct task *task) {
    return saver->task_numbers.items[task->slot];
}

static void put_task(struct saver *saver, const struct task *task) {
    put_number(&saver->columns[COLUMN_RECORDS], task_number(saver, task));
}

static uint64_t stack_number(const struct stack *stack) {
    return stack ? (uint64_t)stack->id + 1 : 0;
}

static void put_memory(struct saver *saver, const struct call *call, struct snapshot snapshot) {
    struct buffer *out = &saver->columns[COLUMN_RECORDS];
    size_t size = MIN(snapshot.size, SNAPSHOT_MAX_SIZE);
    struct snapshot_piece piece;
    for (size_t at = 0; at + sizeof piece <= size; at += roundup(piece.length, sizeof(uint64_t))) {
        memcpy(&piece, snapshot.bytes + at, sizeof piece);
        at += sizeof piece;
        piece.length = MIN(piece.length, size - at);
        unsigned arg = 0;
        while (arg < SYSCALL_MAX_ARGS && call->args[arg] != piece.address)
            arg++;
        char *place = varint_place(varint_reserve(out, 3), PIECE_AT_ARGS + arg);
        if (arg == SYSCALL_MAX_ARGS)
            place = varint_place(place, piece.address);
        buffer_commit(out, varint_place(place, piece.length));
        buffer_append(&saver->columns[COLUMN_MEMORY], snapshot.bytes + at, piece.length);
    }
    put_number(out, PIECE_END);
}

static void put_descriptors(struct buffer *out, struct descriptor_list list, uint64_t *last_file) {
    char *at = varint_place(varint_reserve(out, 1 + 2 * list.count), list.count);
    for (const struct descriptor *item = list.items; list.count--; item++) {
        uint64_t file = item->file ? (uint64_t)item->file->id + 1 : 0;
        at = varint_place(at, zigzag((uint64_t)item->fd));
        at = varint_place(at, zigzag(file - *last_file));
        *last_file = file;
    }
    buffer_commit(out, at);
}

static void put_identities(struct buffer *out, const struct identities *identities) {
    put_number(out, identities->count);
    for (uint32_t i = 0; i < identities->count; i++) {
        put_signed(out, (uint64_t)identities->pids[i].pid);
        put_signed(out, (uint64_t)identities->pids[i].outer);
        put_text(out, identities->pids[i].name);
    }
    put_number(out, NAMESPACE_KINDS);
    for (size_t kind = 0; kind < NAMESPACE_KINDS; kind++) {
        put_text(out, namespace_name(kind));
        put_number(out, identities->namespaces[kind]);
    }
}

// Needs room for the mask and every word.
static char *place_words(char *at, const struct call *call, uint64_t *earlier) {
    uint64_t words[WORD_COUNT];
    words[WORD_RESULT] = (uint64_t)call->result;
    memcpy(&words[WORD_ARGS], call->args, sizeof call->args);
    words[WORD_ADDRESS] = call->address;
    words[WORD_STACK] = stack_number(call->stack);
    words[WORD_OUTCOME] = code_of(saved_outcomes, call->outcome);
    words[WORD_ANNOUNCED] = call->announced;
    words[WORD_ABI] = code_of(saved_abis, call->abi);
    words[WORD_TAMPERING] = bits_of(saved_tamperings, COUNT_OF(saved_tamperings), call->tampering);
    words[WORD_IDENTIFIED] = call->identities != nullptr;
    words[WORD_RESUMES] =
        call->resumes ? (uint64_t)syscall_number(call->abi, call->resumes->id) + 1 : 0;

    unsigned changed = 0;
#pragma GCC unroll 16
    for (unsigned word = 0; word < WORD_COUNT; word++)
        changed |= (unsigned)(words[word] != earlier[word]) << word;
    at = varint_place(at, changed);
    for (; changed; changed &= changed - 1) {
        int word = __builtin_ctz(changed);
        at = varint_place(at, zigzag(words[word] - earlier[word]));
        earlier[word] = words[word];
    }
    return at;
}

static void put_call(struct saver *saver, const struct call *call, uint64_t time) {
    struct buffer *out = &saver->columns[COLUMN_RECORDS];
    uint32_t task = task_number(saver, call->task);
    struct history *history = &saver->history[history_index(task, call->number)];
    char *at = varint_place(varint_reserve(out, 3 + WORD_COUNT), task);
    buffer_commit(out, place_words(varint_place(at, call->number), call, history->words));
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        put_memory(saver, call, call->memory[phase]);
        put_descriptors(out, call->descriptors[phase], &history->file[phase]);
    }
    if (UNLIKELY(call->identities))
        put_identities(out, call->identities);
    put_signed(&saver->columns[COLUMN_GAPS], call->start - saver->time);
    put_number(&saver->columns[COLUMN_DURATIONS], call->duration);
    put_signed(&saver->columns[COLUMN_LAGS], time - call->start - call->duration);
}

static void put_run(struct buffer *out, const struct run *run, const struct saved_scope *scope) {
    put_signed(out, (uint64_t)run->realtime_offset);
    put_signed(out, (uint64_t)run->utc_offset);
    put_number(out, run->attach_count);
    size_t count = 0;
    while (run->command[count])
        count++;
    put_number(out, count);
    for (size_t i = 0; i < count; i++)
        put_text(out, run->command[i]);
    unsigned details = 0;
    for (size_t bit = 0; bit < COUNT_OF(saved_details); bit++)
        details |= (unsigned)((const bool *)&run->detail)[saved_details[bit]] << bit;
    put_number(out, details);
    put_number(out, run->detail.string_limit);
    put_number(out, bits_of(saved_identities, COUNT_OF(saved_identities), run->detail.identities));
    put_number(out, scope->sample_interval);
    put_number(out, scope->filtered);
    put_number(out, COUNT_OF(saved_abis));
    for (size_t code = 0; code < COUNT_OF(saved_abis); code++) {
        put_number(out, SYSCALL_NUMBER_LIMIT + 1);
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++)
            put_number(out, scope->calls.members[saved_abis[code]][number]);
    }
}

static void put_file(struct buffer *out, const struct file *file) {
    put_number(out, code_of(saved_file_kinds, file->kind));
    put_number(out, file->deleted);
    put_number(out, file->device);
    put_text(out, file->path);
    put_text(out, file->endpoint);
}

static void put_location(struct buffer *out, const struct location *location) {
    put_text(out, location->object);
    put_number(out, location->offset);
    put_number(out, location->function_offset);
    put_number(out, location->frame_count);
    for (uint32_t i = 0; i < location->frame_count; i++) {
        put_text(out, location->frames[i].function);
        put_text(out, location->frames[i].file);
        put_number(out, location->frames[i].line);
    }
}

static void put_stack(struct buffer *out, const struct stack *stack) {
    put_number(out, stack->truncated);
    put_number(out, stack->depth);
    for (uint32_t i = 0; i < stack->depth; i++)
        put_number(out, stack->locations[i]->id);
}

static void put_task_start(struct saver *saver, struct buffer *out, const struct task *task) {
    uint32_t number =
        saver->free_count ? saver->free_numbers.items[--saver->free_count] : saver->next_number++;
    *DENSE_AT(saver->task_numbers, task->slot) = number;
    put_number(out, number);
    put_number(out, (uint64_t)task->tid);
    put_number(out, (uint64_t)task->pid);
    put_number(out, (uint64_t)task->creator);
    put_text(out, task->name);
}

static void put_task_end(struct saver *saver, struct buffer *out, const struct event *event) {
    const struct task_end *end = &event->task_end;
    put_number(out, code_of(saved_end_reasons, end->reason));
    put_number(out, end->reason == TASK_SUPERSEDED ? task_number(saver, end->successor)
                                                   : (uint32_t)end->status);
    *DENSE_AT(saver->free_numbers, saver->free_count) = task_number(saver, event->task);
    saver->free_count++;
}

static void put_signal(struct buffer *out, const struct event *event) {
    put_number(out, (uint64_t)event->signal.number);
    put_number(out, event->signal.address);
    put_number(out, stack_number(event->signal.stack));
    put_number(out, event->signal.info ? sizeof(siginfo_t) : 0);
    if (event->signal.info)
        buffer_append(out, event->signal.info, sizeof(siginfo_t));
    put_number(out, event->signal.identities != nullptr);
    if (event->signal.identities)
        put_identities(out, event->signal.identities);
}

static void put_sample(struct saver *saver, struct buffer *out, const struct event *event) {
    put_number(out, event->sample.user_ns);
    put_number(out, event->sample.system_ns);
    put_number(out, event->sample.resident_bytes);
    put_number(out, event->sample.call != nullptr);
    if (event->sample.call)
        put_call(saver, event->sample.call, event->time);
}

static void put_run_end(struct buffer *out, const struct run_end *end) {
    put_number(out, (uint32_t)end->status);
    put_number(out, end->interrupted);
    put_number(out, end->user_ns);
    put_number(out, end->system_ns);
    put_number(out, end->peak_resident_bytes);
}

// Any event but a call.
static enum record_kind put_event(struct saver *saver, const struct event *event) {
    struct buffer *out = &saver->columns[COLUMN_RECORDS];
    put_signed(out, event->time - saver->time);
    saver->time = event->time;
    switch (event->kind) {
    case EVENT_RUN_START:
        put_run(out, event->run, &saver->scope);
        return RECORD_RUN_START;
    case EVENT_FILE:
        put_file(out, event->file);
        return RECORD_FILE;
    case EVENT_LOCATION:
        put_location(out, event->location);
        return RECORD_LOCATION;
    case EVENT_STACK:
        put_stack(out, event->stack);
        return RECORD_STACK;
    case EVENT_TASK_START:
        put_task_start(saver, out, event->task);
        return RECORD_TASK_START;
    case EVENT_TASK_RENAME:
        put_task(saver, event->task);
        put_text(out, event->task->name);
        return RECORD_TASK_RENAME;
    case EVENT_SIGNAL:
    case EVENT_GROUP_STOP:
        put_task(saver, event->task);
        put_signal(out, event);
        return event->kind == EVENT_SIGNAL ? RECORD_SIGNAL : RECORD_GROUP_STOP;
    case EVENT_TASK_END:
        put_task(saver, event->task);
        put_task_end(saver, out, event);
        return RECORD_TASK_END;
    case EVENT_TASK_SAMPLE:
        put_task(saver, event->task);
        put_sample(saver, out, event);
        return RECORD_TASK_SAMPLE;
    case EVENT_TICK:
        return RECORD_TICK;
    case EVENT_RUN_END:
        put_run_end(out, event->run_end);
        return RECORD_RUN_END;
    case EVENT_CALL_ENTRY:
    case EVENT_CALL:
        break;
    }
    unreachable();
}

static void write_block(struct saver *saver, bool last) {
    struct buffer *sizes = &saver->parts[0];
    put_number(sizes, COLUMN_COUNT);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        put_number(sizes, saver->columns[i].length);
    blocks_write(&saver->blocks, saver->parts, COUNT_OF(saver->parts), last);
    for (size_t i = 0; i < COUNT_OF(saver->parts); i++)
        saver->parts[i].length = 0;
}

// One byte was left for the record's length, before `start`.
static void set_length(struct buffer *out, size_t start) {
    size_t length = out->length - start;
    if (UNLIKELY(length >= VARINT_MORE)) {
        char digits[VARINT_ROOM];
        size_t extra = (size_t)(varint_place(digits, length) - digits) - 1;
        buffer_reserve(out, extra);
        memmove(out->data + start + extra, out->data + start, length);
        out->length += extra;
    }
    varint_place(out->data + start - 1, length);
}

static void saver_consume(struct sink *sink, const struct event *event) {
    struct saver *saver = CONTAINER_OF(sink, struct saver, sink);
    struct buffer *out = &saver->columns[COLUMN_RECORDS];
    buffer_reserve(out, 2);
    size_t start = out->length += 2;
    enum record_kind kind = event->kind == EVENT_CALL ? RECORD_CALL : RECORD_CALL_ENTRY;
    if (LIKELY(event->kind == EVENT_CALL || event->kind == EVENT_CALL_ENTRY))
        put_call(saver, event->call, event->time);
    else
        kind = put_event(saver, event);
    saver->time = event->time;
    out->data[start - 2] = (char)kind;
    set_length(out, start);

    if (kind == RECORD_RUN_START)
        blocks_create(&saver->blocks);
    if (kind == RECORD_RUN_START || kind == RECORD_RUN_END ||
        out->length + saver->columns[COLUMN_MEMORY].length >= BLOCK_TARGET_SIZE)
        write_block(saver, kind == RECORD_RUN_END);
}

static bool saver_flush(struct sink *sink) {
    struct saver *saver = CONTAINER_OF(sink, struct saver, sink);
    if (saver->columns[COLUMN_RECORDS].length)
        write_block(saver, false);
    return !saver->blocks.writer.failed;
}

static bool saver_close(struct sink *sink) {
    struct saver *saver = CONTAINER_OF(sink, struct saver, sink);
    bool succeeded = blocks_finish(&saver->blocks);
    for (size_t i = 0; i < COUNT_OF(saver->parts); i++)
        buffer_free(&saver->parts[i]);
    free(saver->task_numbers.items);
    free(saver->free_numbers.items);
    free(saver);
    return succeeded;
}

struct sink *save_open(const char *path, const struct saved_scope *scope) {
    struct saver *saver = NEW(struct saver);
    saver->sink = (struct sink){saver_consume, saver_flush, saver_close};
    saver->scope = *scope;
    saver->blocks.writer = (struct writer){.fd = -1, .name = path};
    saver->columns = &saver->parts[1];
    return &saver->sink;
}
