// The parts of the recorder, which runs inside the traced program without libc.
#pragma once

#include "tracer/recorder/layout.h"

#define CONFIG ((const struct recorder_config *)CONFIG_BASE)
#define ARENA ((const struct arena_header *)ARENA_BASE)

// Called from the entry code. False declines the call.
bool recorder_enter(struct recorder_thread *thread);
// False leaves the record for the tracer to complete.
bool recorder_exit(struct recorder_thread *thread);

// Appends to a record.
struct writer {
    char *at;
    char *end;
    uint64_t readable_page; // the last page found readable, plus one
};

static inline size_t writer_room(const struct writer *writer) {
    return (size_t)(writer->end - writer->at);
}

// Whether the page that holds `address` can be read without a fault.
bool page_is_readable(struct writer *writer, uint64_t address);

// Each of these returns false if it could not do all of its job.
bool copy_arguments(struct writer *writer, const struct capture_plan *plan,
                    const struct saved_registers *saved, bool returned);
bool walk_stack(struct writer *writer, const struct saved_registers *saved);
bool gather_facts(struct writer *writer, int fd);

bool is_trace_file(int fd);
