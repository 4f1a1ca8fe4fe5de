// The state behind output/saved/records.h, and the fields that several kinds of record share. A
// field that makes no sense marks its record as broken, and then no event is sent.
#pragma once

#include "output/saved/records.h"
#include "output/saved/varint.h"

// Over 36 years. Below it, reports can add and scale times without overflow.
constexpr uint64_t TIME_LIMIT = UINT64_C(1) << 60;

struct living_task {
    struct task task;
    bool pending; // `call` has been announced, and has not ended
    struct call call;
    struct identities identities;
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
    bool omits_files;
    struct list allocations; // all that definitions point to
    struct list tasks, files, locations, stacks;
    struct history history[HISTORY_SIZE];
};

static inline bool require(struct records *records, bool condition) {
    records->record.broken |= !condition;
    return !records->record.broken;
}

static inline uint64_t take_at_most(struct records *records, uint64_t most) {
    uint64_t value = take_number(&records->record);
    return require(records, value <= most) ? value : 0;
}

#define MEANING_OF(records, codes, code)                                                           \
    ((codes)[require(records, (code) < COUNT_OF(codes)) ? (code) : 0])

static inline uint8_t flags_of(const uint8_t *codes, size_t count, uint64_t bits) {
    uint8_t flags = 0;
    for (size_t bit = 0; bits && bit < count; bit++)
        flags |= bits >> bit & 1 ? codes[bit] : 0;
    return flags;
}

static inline void *element(struct records *records, const struct list *list, uint64_t index) {
    return require(records, index < list->count && list->items[index]) ? list->items[index]
                                                                       : nullptr;
}

// Zero stands for none.
static inline void *optional_element(struct records *records, const struct list *list,
                                     uint64_t number) {
    return number ? element(records, list, number - 1) : nullptr;
}

static inline void take_name(struct records *records, char name[TASK_NAME_SIZE]) {
    struct cursor bytes = take_bytes(&records->record, take_at_most(records, TASK_NAME_SIZE) - 1);
    memset(name, 0, TASK_NAME_SIZE);
    memcpy(name, bytes.at, cursor_left(&bytes));
}

static inline struct living_task *take_task(struct records *records) {
    return element(records, &records->tasks, take_number(&records->record));
}

static inline void deliver(struct records *records, struct event *event) {
    event->time = records->time;
    if (LIKELY(!records->record.broken))
        sink_send(records->sink, event);
}

// read_calls.c
// Returns the task whose `call` it has filled in, and advances the time. Null if it is malformed.
struct living_task *take_call(struct records *records);
void read_call(struct records *records, bool entry);
const struct identities *take_identities(struct records *records, struct identities *into);

// read_definitions.c
void take_run(struct records *records);
void read_file(struct records *records);
void read_location(struct records *records);
void read_stack(struct records *records);
