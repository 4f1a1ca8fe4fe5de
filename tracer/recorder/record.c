// Decides what becomes of a call, and writes its record.
#include "tracer/recorder/recorder.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// Leaves room for most exits, so that a nearly full ring declines instead of trapping.
enum { MIN_ROOM = 40 * 1024 };

static bool decline(struct recorder_thread *thread, enum stop_reason reason) {
    thread->declined = reason;
    return false;
}

static bool unprotects_patches(const uint64_t *args) {
    if (!(args[2] & PROT_WRITE))
        return false;
    for (size_t i = 0; i < PATCHED_RANGE_LIMIT; i++)
        if (args[0] < ARENA->patched[i].end && args[0] + args[1] > ARENA->patched[i].start)
            return true;
    return false;
}

static const struct capture_plan *choose_plan(const struct route *route, const uint64_t *args) {
    const char *at = &CONFIG->plans[route->plans];
    for (;;) {
        const struct capture_plan *plan = (const struct capture_plan *)at;
        if (((uint32_t)args[plan->selector_arg] & plan->mask) == plan->value)
            return plan;
        at += plan_size(plan);
    }
}

static uint64_t ring_used(const struct recorder_thread *thread, uint64_t position) {
    return position - __atomic_load_n(&thread->consumed, __ATOMIC_ACQUIRE);
}

// 0 if the ring is full, or its counters are garbage.
static size_t ring_room(uint64_t used) {
    return used > RING_SIZE - MIN_ROOM ? 0 : MIN(RING_SIZE - used, RECORD_MAX_SIZE);
}

static bool write_entry(struct recorder_thread *thread, const struct route *route) {
    const struct saved_registers *saved = &thread->saved;
    uint64_t position = thread->progress;
    uint64_t used = ring_used(thread, position);
    size_t room = ring_room(used);
    if (UNLIKELY(!room))
        return decline(thread, STOP_RING_FULL);
    // The first touch of a page costs more than the records that fill it.
    if (!used)
        thread->origin = position;

    struct record *record = record_at(thread, position - thread->origin);
    char *stack = (char *)record + record_stack_offset(CONFIG->omits_args);
    struct writer writer = {.at = stack, .end = (char *)record + room, .thread = thread};
    if (route->flags & ROUTE_STACK && !walk_stack(&writer, saved))
        return decline(thread, STOP_STACK);
    const char *pieces = writer.at;
    if (thread->plan->step_count && !copy_arguments(&writer, thread->plan, saved, false))
        return decline(thread, STOP_ARGUMENTS);

    record->address = saved->resume;
    if (!CONFIG->omits_args)
        __builtin_memcpy(record + 1, saved->args, sizeof saved->args);
    record->number = (uint16_t)saved->number;
    record->depth = (uint16_t)((size_t)(pieces - stack) / sizeof(uint64_t));
    record->entry_size = (uint32_t)(writer.at - pieces);
    if (route->flags & ROUTE_RATIONED)
        thread->allowances[saved->number]--;
    record->start = read_ticks();
    __atomic_store_n(&thread->progress, position | PROGRESS_ENTERED, __ATOMIC_RELEASE);
    return true;
}

static bool sets_mask(const struct saved_registers *saved) {
    return UNLIKELY(saved->number == SYS_rt_sigprocmask) && saved->args[1];
}

// A sender that never stops can keep its target from running at all, by having the next signal
// ready whenever the target stops on its way out of the handler. Go's garbage collector would.
static bool signals_same_thread_again(struct recorder_thread *thread) {
    const struct saved_registers *saved = &thread->saved;
    if (LIKELY(saved->number != SYS_tgkill && saved->number != SYS_tkill))
        return false;
    const int32_t previous = thread->signalled_tid;
    thread->signalled_tid = (int32_t)saved->args[saved->number == SYS_tgkill];
    return thread->signalled_tid == previous && previous != thread->tid;
}

bool recorder_enter(struct recorder_thread *thread) {
    const struct saved_registers *saved = &thread->saved;
    if (UNLIKELY(saved->number >= SYSCALL_NUMBER_LIMIT))
        return decline(thread, STOP_SUPERVISED);
    const struct route *route = &CONFIG->routes[saved->number];
    if (route->action == ROUTE_DECLINE || (sets_mask(saved) && thread->catches_sigsys) ||
        signals_same_thread_again(thread))
        return decline(thread, STOP_SUPERVISED);
    thread->plan = choose_plan(route, saved->args);
    if (UNLIKELY(thread->plan->needs_tracer))
        return decline(thread, STOP_ARGUMENTS);
    if (route->flags) {
        if (route->flags & ROUTE_RATIONED && !thread->allowances[saved->number])
            return decline(thread, STOP_INJECTION);
        if (route->flags & ROUTE_PROTECTS && unprotects_patches(saved->args))
            return decline(thread, STOP_SUPERVISED);
        if (route->flags & ROUTE_SETS_ACTION && may_ignore_faults(thread))
            return decline(thread, STOP_SUPERVISED);
        if (route->flags & ROUTE_WRITES && thread->progress != thread->flushed &&
            is_trace_file((int)saved->args[route->written_arg]))
            return decline(thread, STOP_ORDER);
    }
    return route->action == ROUTE_PASS || write_entry(thread, route);
}

// The descriptor whose facts the tracer needs, or a negative number.
static int changed_descriptor(const struct recorder_thread *thread, const struct route *route) {
    if (route->flags & ROUTE_FIRST_FACTS)
        return (int)thread->saved.args[0];
    if (route->flags & ROUTE_RESULT_FACTS && thread->plan->returns_descriptor)
        return (int)thread->saved.result;
    return -1;
}

bool recorder_exit(struct recorder_thread *thread) {
    const struct saved_registers *saved = &thread->saved;
    if (sets_mask(saved))
        note_new_mask(thread);
    if (!(thread->progress & PROGRESS_ENTERED))
        return true;
    uint64_t position = thread->progress - PROGRESS_ENTERED;
    struct record *record = record_at(thread, position - thread->origin);
    record->end = read_ticks();
    record->result = saved->result;

    const struct route *route = &CONFIG->routes[saved->number % SYSCALL_NUMBER_LIMIT];
    if (UNLIKELY(saved->result == -EINTR) && route->flags & ROUTE_TIMED_WAIT)
        return false;
    char *pieces = (char *)record + record_stack_offset(CONFIG->omits_args) +
                   record->depth * sizeof(uint64_t) + record->entry_size;
    struct writer writer = {.at = pieces,
                            .end = (char *)record + ring_room(ring_used(thread, position)),
                            .thread = thread};
    if (UNLIKELY(writer.at > writer.end))
        return false;
    if (thread->plan->step_count && !copy_arguments(&writer, thread->plan, saved, true))
        return false;
    const char *facts = writer.at;
    int fd = changed_descriptor(thread, route);
    if (fd >= 0 && !gather_facts(&writer, fd))
        return false;

    record->exit_size = (uint32_t)(facts - pieces);
    record->facts_size = (uint32_t)(writer.at - facts);
    position += (uint64_t)(writer.at - (char *)record);
    // The tracer's CPU holds these lines from its last pass.
    __builtin_prefetch((char *)record_at(thread, position - thread->origin) + 4 * CACHE_LINE, 1);
    __atomic_store_n(&thread->progress, position, __ATOMIC_RELEASE);
    return true;
}
