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
    struct recorder_thread *thread;
    uint64_t readable_page; // the last page found readable
};

static inline size_t writer_room(const struct writer *writer) {
    return (size_t)(writer->end - writer->at);
}

bool probe_page(struct writer *writer, uint64_t address);

static inline bool faults_are_harmless(const struct recorder_thread *thread) {
    return thread->may_fault && thread->fault_mask == FAULTS_UNBLOCKED;
}

// Whether the page that holds `address` can be read without harm to the program.
static inline bool page_is_readable(struct writer *writer, uint64_t address) {
    return page_of(address) && (faults_are_harmless(writer->thread) || probe_page(writer, address));
}

void note_new_mask(struct recorder_thread *thread);
// Whether this rt_sigaction would ignore SIGSEGV or SIGBUS, or cannot be shown not to.
bool may_ignore_faults(struct recorder_thread *thread);

// Each of these returns false if it could not do all of its job.
bool copy_arguments(struct writer *writer, const struct capture_plan *plan,
                    const struct saved_registers *saved, bool returned);
bool walk_stack(struct writer *writer, const struct saved_registers *saved);
bool gather_facts(struct writer *writer, int fd);

bool is_trace_file(int fd);
