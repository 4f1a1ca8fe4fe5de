// Turns a call, with the memory that was captured for it, into values.
#pragma once

#include "syscalls/event.h"
#include "syscalls/value.h"

struct decode_options {
    uint32_t string_limit;
    bool unabbreviated;
    bool shallow; // of what pointers lead to, only strings and buffers are shown
};

// PHASE_ENTRY gives the arguments before the first that the call fills in, and PHASE_EXIT the rest.
void decode_arguments(const struct call *call, enum phase phase, struct decode_options options,
                      struct emitter *emitter);
// Both phases. What a call that has not returned would have filled in is given as an address.
void decode_all_arguments(const struct call *call, struct decode_options options,
                          struct emitter *emitter);
// Whether PHASE_ENTRY gives any.
bool decode_starts_on_entry(const struct call *call);
// Whether there is more than a plain result to show once the call returns.
bool decode_awaits_exit(const struct call *call);

// For a call that succeeded: its result, and then perhaps a VALUE_NOTE.
void decode_result(const struct call *call, struct decode_options options, struct emitter *emitter);

void decode_siginfo(const siginfo_t *info, struct emitter *emitter);
