#include "tracer/unwind.h"

#include "tracer/arch/x86_64/registers.h"
#include "tracer/patch/arena.h"

static void forget_rules(struct arena *arena) {
    if (!arena->rule_count)
        return;
    for (size_t i = 0; i < RULE_TABLE_SIZE; i++)
        __atomic_store_n(&arena_header(arena)->rules[i].address, 0, __ATOMIC_RELAXED);
    arena->rule_count = 0;
}

static void teach_rule(struct thread *thread, struct arena *arena, uint64_t address) {
    if (arena->rule_count > RULE_TABLE_SIZE * 3 / 4)
        forget_rules(arena);
    // The table may hold garbage, so the search is bounded.
    for (uint32_t probe = 0; probe < RULE_PROBE_LIMIT; probe++) {
        struct rule_entry *entry =
            &arena_header(arena)->rules[(rule_home(address) + probe) % RULE_TABLE_SIZE];
        if (entry->address == address)
            return;
        if (entry->address)
            continue;
        entry->rule = stack_rule(thread->space->code, thread->task.tid, address);
        __atomic_store_n(&entry->address, address, __ATOMIC_RELEASE);
        arena->rule_count++;
        return;
    }
}

const struct stack *unwind_stopped(struct thread *thread) {
    struct space *space = thread->space;
    registers now;
    if (!space->code || thread->tracer->state == RUN_SERVING ||
        !registers_read(thread->task.tid, &now))
        return nullptr;
    struct raw_stack raw;
    stack_unwind(space->code, thread->task.tid, space->memory_fd, &now, &raw);
    if (space->patches.arena && thread->stop.active)
        for (uint32_t i = 0; i < raw.depth; i++)
            teach_rule(thread, space->patches.arena, raw.addresses[i]);
    return stack_intern(space->code, thread->task.tid, raw.addresses, raw.depth);
}

void unwind_forget(struct thread *thread) {
    if (!thread->space->code)
        return;
    code_map_invalidate(thread->space->code);
    if (thread->space->patches.arena)
        forget_rules(thread->space->patches.arena);
}
