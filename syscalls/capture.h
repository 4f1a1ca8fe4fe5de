// Copies what a call's arguments point to, so that it can be decoded later and elsewhere.
#pragma once

#include "base/buffer.h"
#include "syscalls/capture_plan.h"
#include "syscalls/event.h"

// A stopped task.
struct live_memory {
    // Returns how many bytes from the start of the range were readable.
    size_t (*read)(const struct live_memory *memory, uint64_t address, void *into, size_t size);
    uint64_t stack_pointer; // for the signal frame that rt_sigreturn reads
};

// Replaces the contents of `into` with all that decoding this phase of the call will read, and
// points call->memory[phase] at it. With only `detail->paths` that is the path arguments, and with
// `detail->files` also whatever holds descriptors (pipe's pair, poll's array).
void capture_call(struct call *call, enum phase phase, const struct detail *detail,
                  const struct live_memory *memory, struct buffer *into);

enum { CAPTURE_MAX_PLANS = 256 };

// The same for the recorder, for ABI_64. Returns how many plans there are: at least one, and the
// last matches any arguments.
size_t capture_plans(const struct syscall *syscall, const struct detail *detail,
                     struct capture_plan plans[CAPTURE_MAX_PLANS]);
