// The records of calls.
#include "output/saved/reader.h"
#include "syscalls/capture_plan.h"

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
        return (struct descriptor_list){};
    struct descriptor *items = (void *)buffer_reserve(into, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i].fd = (int)take_signed(&records->record);
        *last_file += take_signed(&records->record);
        if (!records->omits_files)
            items[i].file = optional_element(records, &records->files, *last_file);
    }
    return (struct descriptor_list){items, records->omits_files ? 0 : count};
}

const struct identities *take_identities(struct records *records, struct identities *into) {
    struct cursor *record = &records->record;
    *into = (struct identities){};
    for (size_t count = take_count(record); count--;) {
        struct identity identity = {.pid = (pid_t)take_signed(record)};
        identity.outer = (pid_t)take_signed(record);
        take_name(records, identity.name);
        if (into->count < MAX_IDENTITIES)
            into->pids[into->count++] = identity;
    }
    for (size_t count = take_count(record); count--;) {
        char name[TASK_NAME_SIZE];
        take_name(records, name);
        uint64_t inode = take_number(record);
        for (size_t kind = 0; kind < NAMESPACE_KINDS; kind++)
            if (strcmp(name, namespace_name(kind)) == 0)
                into->namespaces[kind] = inode;
    }
    return into;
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
    call->tampering = flags_of(saved_tamperings, COUNT_OF(saved_tamperings), words[WORD_TAMPERING]);
    call->resumes =
        words[WORD_RESUMES] ? syscall_by_number(call->abi, words[WORD_RESUMES] - 1) : nullptr;
}

struct living_task *take_call(struct records *records) {
    struct living_task *task = take_task(records);
    if (UNLIKELY(!task))
        return nullptr;
    struct call *call = &task->call;
    call->number = take_number(&records->record);
    struct history *history = &records->history[history_index(task->task.slot, call->number)];
    take_words(records, call, history->words);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        call->memory[phase] = take_memory(records, call, &task->memory[phase]);
        call->descriptors[phase] =
            take_descriptors(records, &history->file[phase], &task->descriptors[phase]);
    }
    call->identities =
        history->words[WORD_IDENTIFIED] ? take_identities(records, &task->identities) : nullptr;
    struct cursor *columns = records->columns;
    call->start = records->time + take_signed(&columns[COLUMN_GAPS]);
    call->duration = take_number(&columns[COLUMN_DURATIONS]);
    uint64_t time = call->start + call->duration + take_signed(&columns[COLUMN_LAGS]);
    bool whole = !columns[COLUMN_GAPS].broken && !columns[COLUMN_DURATIONS].broken &&
                 !columns[COLUMN_LAGS].broken;
    bool timely = records->time <= time && records->run.start <= call->start &&
                  call->start <= time && time < TIME_LIMIT && call->duration < TIME_LIMIT;
    if (UNLIKELY(!require(records, whole && timely))) {
        task->pending = false;
        return nullptr;
    }
    records->time = time;
    return task;
}

void read_call(struct records *records, bool entry) {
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
