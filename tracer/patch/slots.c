#include "tracer/patch/slots.h"

#include "base/alloc.h"
#include "tracer/patch/arch/x86_64/slot_register.h"

#include <stdio.h>

static bool *free_slot(const struct arena *arena) {
    return memchr(arena->slots_taken, false, arena->slot_count);
}

bool slot_is_spare(const struct arena *arena) {
    return free_slot(arena);
}

bool slot_acquire(struct thread *thread) {
    struct arena *arena = thread->space->patches.arena;
    struct thread_recorder *recorder = &thread->recorder;
    if (!arena || !free_slot(arena))
        return false;
    recorder->slot = (uint32_t)(free_slot(arena) - arena->slots_taken);
    arena->slots_taken[recorder->slot] = true;
    recorder->has_slot = true;
    recorder->consumed = 0;

    struct recorder_thread *slot = slot_of(thread);
    slot->progress = slot->consumed = slot->origin = 0;
    slot->flushed = NEVER;
    slot->declined = STOP_COLD;
    slot->may_fault = thread->tracer->fast.may_fault;
    slot->fault_mask = FAULTS_UNKNOWN;
    slot->catches_sigsys = false;
    slot->tid = thread->task.tid;
    slot->signalled_tid = 0;
    // The kernel finds this a quarter sooner than /proc/thread-self/fd/.
    snprintf(slot->descriptor_folder, thread->view_differs ? 1 : sizeof slot->descriptor_folder,
             "/proc/%d/fd/", thread->task.tid);
    if (thread->tracer->config->injector)
        memset(slot->allowances, 0, sizeof slot->allowances);
    APPEND(thread->tracer->fast.recording, thread->tracer->fast.recording_count, thread);
    return true;
}

void slot_release(struct thread *thread) {
    struct thread_recorder *recorder = &thread->recorder;
    struct fast_path *fast = &thread->tracer->fast;
    if (!recorder->has_slot)
        return;
    thread->space->patches.arena->slots_taken[recorder->slot] = false;
    recorder->has_slot = recorder->installed = recorder->opened = recorder->damaged = false;
    if (fast->flushed_thread == thread)
        fast->flushed_thread = nullptr;
    size_t index = 0;
    while (fast->recording[index] != thread)
        index++;
    fast->recording[index] = fast->recording[--fast->recording_count];
}

void slot_disown(const struct thread *thread) {
    if (!thread->space->patches.has_recorder)
        return;
    uint64_t value = slot_register_get(thread->task.tid);
    if (value >= ARENA_BASE && value < RECORDER_END)
        slot_register_set(thread->task.tid, 0);
}

void slot_prepare(struct thread *thread, bool steps) {
    struct thread_recorder *recorder = &thread->recorder;
    if (!recorder->has_slot)
        return;
    slot_of(thread)->fault_mask = FAULTS_UNKNOWN;
    bool for_good =
        recorder->barred || recorder->damaged || thread->supervision == SUPERVISE_EVERY_CALL;
    if (for_good || steps || recorder->paused) {
        if (recorder->installed)
            slot_disown(thread);
        recorder->installed = false;
    } else if (!recorder->installed || !recorder->verified) {
        // Any other value is the program's own, or already ours.
        if (!slot_register_get(thread->task.tid))
            slot_register_set(thread->task.tid, ARENA_BASE + slot_offset(recorder->slot));
        recorder->installed = recorder->verified = true;
    }
    if (for_good)
        slot_release(thread);
    slots_note_output(thread->tracer);
}

void slot_grant_allowance(struct thread *thread) {
    const struct call *call = &thread->call;
    struct injector *injector = thread->tracer->config->injector;
    if (!injector || !thread->recorder.has_slot || call->abi != ABI_64 ||
        call->number >= SYSCALL_NUMBER_LIMIT)
        return;
    slot_of(thread)->allowances[call->number] =
        watch_of(thread)->injected
            ? injector->quiet_calls(injector, &thread->task, call->abi, call->number)
            : UINT32_MAX;
}

void slots_note_output(struct tracer *tracer) {
    struct thread *thread = tracer->threads;
    bool flushed =
        thread && !thread->hh.next && thread->recorder.has_slot && !tracer->unflushed_since;
    if (flushed)
        slot_of(thread)->flushed = thread->recorder.consumed;
    else if (tracer->fast.flushed_thread)
        slot_of(tracer->fast.flushed_thread)->flushed = NEVER;
    tracer->fast.flushed_thread = flushed ? thread : nullptr;
}
