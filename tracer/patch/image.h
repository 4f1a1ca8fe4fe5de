// The recorder as it is written into a process: its code, and the routes for this run.
#pragma once

#include "tracer/state.h"

extern const unsigned char recorder_code[];

#define RECORDER_LABEL(name)                                                                       \
    ((uint64_t)RECORDER_BASE + ((const struct recorder_labels *)recorder_code)->name)

static inline bool is_trap(uint64_t address) {
    return address == RECORDER_LABEL(trapped);
}

// To be placed at RECORDER_BASE.
const struct buffer *image_get(struct tracer *tracer);
size_t image_code_size(void);

// Only after image_get.
static inline const struct route *image_route(const struct tracer *tracer, uint64_t number) {
    const char *config = tracer->fast.image.data + (CONFIG_BASE - RECORDER_BASE);
    return &((const struct recorder_config *)config)->routes[number];
}
