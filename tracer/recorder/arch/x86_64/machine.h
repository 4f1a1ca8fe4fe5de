// What the recorder's assembly, its C code and the tracer agree on.
#pragma once

// Above every sanitizer's shadow memory and below the kernel's mmap area. The recorder owns the
// whole 4 GiB from here, so that the top half of %gs tells whether a thread has a slot.
#define RECORDER_BASE 0x7e9000000000
#define RECORDER_BASE_HIGH_SWAPPED 0x907e0000

// The filter allows calls whose return address lies in this part of the recorder.
#define GATE_START 0x80
#define GATE_END 0x1000

// From a stub's own call instruction to the address at which the program goes on.
#define STUB_RESUME_DISTANCE 19

// Offsets in struct recorder_thread.
#define THREAD_STACK_SIZE 3064
#define THREAD_FLAGS THREAD_STACK_SIZE
#define THREAD_ARGS (THREAD_FLAGS + 8)
#define THREAD_NUMBER (THREAD_ARGS + 48)
#define THREAD_RESUME (THREAD_NUMBER + 8)
#define THREAD_STUB (THREAD_RESUME + 8)
#define THREAD_RSP (THREAD_STUB + 8)
#define THREAD_RBP (THREAD_RSP + 8)
#define THREAD_RBX (THREAD_RBP + 8)
#define THREAD_R12 (THREAD_RBX + 8)
#define THREAD_RESULT (THREAD_R12 + 32)
#define THREAD_RETURNED (THREAD_RESULT + 8)

#ifndef __ASSEMBLER__
#include <stdint.h>

// The thread as it stood at the site.
struct saved_registers {
    uint64_t flags;
    uint64_t args[6];
    uint64_t number;
    uint64_t resume; // just past the site
    uint64_t stub;   // the stub's own call instruction
    uint64_t stack_pointer, frame_pointer, rbx, r12, r13, r14, r15;
    int64_t result;
    uint64_t returned; // nonzero once `result` is valid
};

// The start of the recorder's image: offsets of the places that the tracer tells apart.
struct recorder_labels {
    uint32_t trapped;         // just past the call that asks for the tracer
    uint32_t remote_call;     // a call instruction for the tracer's use, which then traps
    uint32_t script_returned; // just past the call instruction of a loop over script steps
    uint32_t entry;
    uint32_t registers_saved;
    uint32_t flags_saved;
    uint32_t gate;
    uint32_t result_saved;
    uint32_t memfd_name;
};

struct script_step {
    int64_t number; // negative to end the script
    uint64_t args[6];
    uint64_t expected;
};

static inline uint64_t read_ticks(void) {
    return __builtin_ia32_rdtsc();
}

// Later loads see everything that was stored before this moment.
static inline uint64_t read_ticks_in_order(void) {
    __asm__ volatile("lfence" ::: "memory");
    uint64_t ticks = read_ticks();
    __asm__ volatile("lfence" ::: "memory");
    return ticks;
}

// A call of the recorder's own, which the filter lets through.
int64_t gate_call(uint64_t first, uint64_t second, uint64_t third, uint64_t fourth, uint64_t fifth,
                  uint64_t number);
#endif
