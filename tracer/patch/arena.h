// Maps the recorder, and the memory that it shares with the tracer, into an address space.
#pragma once

#include "tracer/patch/remote.h"

// Sets up whichever of the two is missing. No other thread of the space may be running, since a
// descriptor is open for a moment. A failure is final for the space.
bool arena_set_up(struct remote *remote);
// Adds at least one slot.
bool arena_grow(struct remote *remote);
void arena_free(struct arena *arena);

static inline struct arena_header *arena_header(const struct arena *arena) {
    return (struct arena_header *)arena->memory;
}

static inline size_t slot_offset(size_t index) {
    return sizeof(struct arena_header) + index * sizeof(struct recorder_thread);
}
