#include "tracer/patch/record.h"

#include "tracer/patch/image.h"
#include "tracer/report.h"

#include <limits.h>

#define ONCE(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)

static void take_memory(struct thread *thread, enum phase phase, const char *bytes, size_t size) {
    struct buffer *copy = &thread->memory[phase];
    copy->length = 0;
    buffer_append(copy, bytes, size);
    thread->call.memory[phase] = (struct snapshot){copy->data, size};
}

static void take_stack(struct thread *thread, const char *stack, uint32_t depth) {
    if (!thread->space->code || thread->tracer->state == RUN_SERVING)
        return;
    uint64_t addresses[STACK_MAX_DEPTH];
    memcpy(addresses, stack, depth * sizeof *addresses);
    thread->call.stack = stack_intern(thread->space->code, thread->task.tid, addresses, depth);
}

bool record_read_entry(struct thread *thread, const struct record *record) {
    struct tracer *tracer = thread->tracer;
    const uint16_t number = ONCE(record->number);
    const uint16_t depth = ONCE(record->depth);
    const uint32_t entry_size = ONCE(record->entry_size);
    const bool omits_args = tracer->config->only_counts;
    const size_t stack_at = record_stack_offset(omits_args);
    const size_t pieces_at = stack_at + depth * sizeof(uint64_t);
    if (number >= SYSCALL_NUMBER_LIMIT || image_route(tracer, number)->action != ROUTE_RECORD ||
        depth > STACK_MAX_DEPTH || pieces_at + entry_size > RECORD_MAX_SIZE)
        return false;

    struct thread_recorder *recorder = &thread->recorder;
    recorder->opened = true;
    tracer->statistics.recorded += !recorder->detoured;
    recorder->start_ticks = ONCE(record->start);
    recorder->exit_at = (uint32_t)(pieces_at + entry_size);
    call_begin(thread, ABI_64, number, ONCE(record->address),
               ticks_time(&tracer->fast.clock, recorder->start_ticks));
    if (!omits_args)
        memcpy(thread->call.args, record + 1, sizeof thread->call.args);
    if (entry_size)
        take_memory(thread, PHASE_ENTRY, (const char *)record + pieces_at, entry_size);
    if (depth)
        take_stack(thread, (const char *)record + stack_at, depth);
    call_entered(thread, nullptr);
    return true;
}

static void return_with_facts(struct thread *thread, uint64_t time, const char *bytes,
                              size_t size) {
    struct {
        struct descriptor_facts facts;
        char link[PATH_MAX + sizeof(uint64_t)];
    } copy;
    bool sound = size >= sizeof copy.facts && size <= sizeof copy;
    if (sound) {
        memcpy(&copy, bytes, size);
        sound = copy.facts.link_length <= size - sizeof copy.facts;
    }
    call_returned(thread, time, (struct exit_evidence){.facts = sound ? &copy.facts : nullptr});
}

bool record_read_exit(struct thread *thread, const struct record *record, uint64_t available) {
    struct thread_recorder *recorder = &thread->recorder;
    const uint32_t exit_size = ONCE(record->exit_size);
    const uint32_t facts_size = ONCE(record->facts_size);
    const uint64_t size = (uint64_t)recorder->exit_at + exit_size + facts_size;
    if (size > MIN(available, RECORD_MAX_SIZE) || size % sizeof(uint64_t))
        return false;

    const struct tick_clock *clock = &thread->tracer->fast.clock;
    const uint64_t end = MIN(ONCE(record->end), clock->latest.ticks);
    const uint64_t begin = recorder->start_ticks + clock->overhead;
    thread->call.duration = ticks_span(clock, end - MIN(end, begin));
    thread->call.result = ONCE(record->result);
    const char *pieces = (const char *)record + recorder->exit_at;
    if (exit_size)
        take_memory(thread, PHASE_EXIT, pieces, exit_size);
    recorder->opened = false;
    recorder->consumed += size;
    recorder->detoured = false;
    if (facts_size)
        return_with_facts(thread, ticks_time(clock, end), pieces + exit_size, facts_size);
    else
        call_returned(thread, ticks_time(clock, end), (struct exit_evidence){});
    return true;
}
