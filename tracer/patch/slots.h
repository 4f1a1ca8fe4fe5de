// Gives threads their places in the arena, and switches the recorder on and off for each.
#pragma once

#include "tracer/patch/arena.h"

static inline struct recorder_thread *slot_of(const struct thread *thread) {
    const struct arena *arena = thread->space->patches.arena;
    return (struct recorder_thread *)(arena->memory + slot_offset(thread->recorder.slot));
}

bool slot_is_spare(const struct arena *arena);
// False if the thread's space has no free slot.
bool slot_acquire(struct thread *thread);
// For a thread that has ended, has left its address space, or has the recorder switched off.
void slot_release(struct thread *thread);

// Just before a thread resumes, outside the recorder. One that `steps` must stay out of it.
void slot_prepare(struct thread *thread, bool steps);
// A new thread starts with its creator's slot register.
void slot_disown(const struct thread *thread);

// Lets the recorder take as many more calls like the current one as the injector will not touch.
void slot_grant_allowance(struct thread *thread);
// Spares a lone thread the check for writes to the trace's file, while no text waits.
void slots_note_output(struct tracer *tracer);
