// Works out the registers that a thread in a stub or the recorder would have at the original site.
#pragma once

#include "tracer/arch/x86_64/registers.h"
#include "tracer/state.h"

// Rewrites `now` to stand just before the site's call if that has not run, and just past it if it
// has. Leaves it alone for POSITION_PROGRAM.
enum position position_resolve(const struct thread *thread, registers *now);

// Skips the call that a thread is entering, and has it go to `address` with the same registers.
static inline bool position_start_over(pid_t tid, uint64_t address) {
    registers now;
    if (!registers_read(tid, &now))
        return false;
    registers_rewind(&now);
    now.rip = address;
    return registers_write(tid, &now);
}

// Makes a thread at a call's entry return as if the call were made from just before `address`.
static inline void position_return_to(pid_t tid, uint64_t address) {
    REGISTER_SET(tid, rip, address);
    REGISTER_SET(tid, rcx, address);
}
