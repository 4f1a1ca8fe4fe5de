// Where a process and its program come from.
#pragma once

#include "summary/labels.h"

static inline bool call_executes(const struct call *call) {
    return call->syscall->id == SYSCALL_execve || call->syscall->id == SYSCALL_execveat;
}

// For the first task of a process, as it starts. NULL if no traced task made it.
static inline const struct task_parties *creator_of(const struct labels *labels,
                                                    const struct task *task) {
    for (size_t slot = 0; task->creator && slot < labels->by_slot.count; slot++) {
        const struct task_parties *other = &labels->by_slot.items[slot];
        if (!other->alive || slot == task->slot)
            continue;
        // A thread that has called exec goes on under its process's id.
        const struct party *thread = &labels->parties[other->thread];
        if (thread->tid == task->creator || thread->pid == task->creator)
            return other;
    }
    return NULL;
}
