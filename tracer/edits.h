// Changes to a stopped call's arguments and memory, which the program must not see afterwards.
#pragma once

#include "tracer/state.h"

void edit_argument(struct thread *thread, size_t index, uint64_t value);
// `size` is 8 at most.
void edit_memory(struct thread *thread, uint64_t address, uint64_t value, size_t size);

void edit_undo(struct thread *thread, const struct edit *edit);
void edits_undo_all(struct thread *thread);
