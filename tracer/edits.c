#include "tracer/edits.h"

#include "tracer/arch/x86_64/registers.h"
#include "tracer/memory.h"

void edit_argument(struct thread *thread, size_t index, uint64_t value) {
    if (thread->stop.wrapped) {
        edit_memory(thread, thread->stop.wrapped_args + index * sizeof(uint32_t), value,
                    sizeof(uint32_t));
        return;
    }
    size_t offset = argument_offset(thread->call.abi, index);
    uint64_t original = (uint64_t)ptrace(PTRACE_PEEKUSER, thread->task.tid, offset, nullptr);
    thread->stop.edits[thread->stop.edit_count++] =
        (struct edit){EDIT_ARGUMENT, offset, original, sizeof original};
    ptrace(PTRACE_POKEUSER, thread->task.tid, offset, value);
}

void edit_memory(struct thread *thread, uint64_t address, uint64_t value, size_t size) {
    struct edit edit = {EDIT_MEMORY, address, 0, size};
    if (thread_peek(thread, address, &edit.original, size) == size &&
        thread_poke(thread, address, &value, size))
        thread->stop.edits[thread->stop.edit_count++] = edit;
}

void edit_undo(struct thread *thread, const struct edit *edit) {
    if (!edit->size)
        return;
    if (edit->kind == EDIT_ARGUMENT)
        ptrace(PTRACE_POKEUSER, thread->task.tid, edit->where, edit->original);
    else
        thread_poke(thread, edit->where, &edit->original, edit->size);
}

void edits_undo_all(struct thread *thread) {
    while (thread->stop.edit_count)
        edit_undo(thread, &thread->stop.edits[--thread->stop.edit_count]);
}
