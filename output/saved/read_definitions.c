// The records of what lasts for the whole run: the run itself, files, locations and stacks.
#include "base/alloc.h"
#include "output/saved/reader.h"

#include <limits.h>
#include <stdlib.h>

static void *allocate(struct records *records, size_t count, size_t size) {
    return APPEND(records->allocations.items, records->allocations.count,
                  xcalloc(MAX(count, 1), size));
}

static char *take_optional_text(struct records *records) {
    uint64_t size = take_number(&records->record);
    if (!size)
        return nullptr;
    struct cursor bytes = take_bytes(&records->record, size - 1);
    char *text = allocate(records, cursor_left(&bytes) + 1, 1);
    return memcpy(text, bytes.at, cursor_left(&bytes));
}

static char *take_text(struct records *records) {
    char *text = take_optional_text(records);
    require(records, text != nullptr);
    return text;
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

void take_run(struct records *records) {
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
    for (size_t i = 0; i < count; i++)
        command[i] = take_text(records);
    run->command = command;
    uint64_t details = take_number(record);
    for (size_t bit = 0; bit < COUNT_OF(saved_details); bit++)
        ((bool *)&run->detail)[saved_details[bit]] = details >> bit & 1;
    run->detail.string_limit = (uint32_t)take_at_most(records, UINT32_MAX);
    run->detail.identities =
        flags_of(saved_identities, COUNT_OF(saved_identities), take_number(record));
    records->scope.sample_interval = take_number(record);
    records->scope.filtered = take_number(record);
    take_recorded_calls(records);
}

void read_file(struct records *records) {
    struct file *file = allocate(records, 1, sizeof *file);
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

void read_location(struct records *records) {
    struct location *location = allocate(records, 1, sizeof *location);
    location->id = (uint32_t)records->locations.count;
    location->object = take_optional_text(records);
    location->offset = take_number(&records->record);
    location->function_offset = take_number(&records->record);
    location->frame_count = (uint32_t)take_count(&records->record);
    require(records, location->frame_count > 0);
    struct source_frame *frames = allocate(records, location->frame_count, sizeof *frames);
    for (uint32_t i = 0; i < location->frame_count; i++) {
        frames[i].function = take_optional_text(records);
        frames[i].file = take_optional_text(records);
        frames[i].line = (uint32_t)take_at_most(records, UINT32_MAX);
    }
    location->frames = frames;
    APPEND(records->locations.items, records->locations.count, location);
    deliver(records, &(struct event){.kind = EVENT_LOCATION, .location = location});
}

void read_stack(struct records *records) {
    struct stack *stack = allocate(records, 1, sizeof *stack);
    stack->id = (uint32_t)records->stacks.count;
    stack->truncated = take_number(&records->record);
    stack->depth = (uint32_t)take_count(&records->record);
    const struct location **locations = allocate(records, stack->depth, sizeof(void *));
    for (uint32_t i = 0; i < stack->depth; i++)
        locations[i] = element(records, &records->locations, take_number(&records->record));
    stack->locations = locations;
    APPEND(records->stacks.items, records->stacks.count, stack);
    deliver(records, &(struct event){.kind = EVENT_STACK, .stack = stack});
}
