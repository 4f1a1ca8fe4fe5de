// Stops a run before it changes anything outside its room.
#pragma once

#include "sweep/members.h"
#include "sweep/options.h"
#include "sweep/workspace.h"

// Set the first four members, and zero the rest.
struct guard {
    const struct room *room;
    const struct permissions *allowed;
    const struct members *members;
    bool faulted; // the run's own server may be gone, so a closed port is no surprise

    struct error violation; // what the command was about to do; empty if nothing
    bool shares_outside;    // it uses something that two runs at once would contend for
    bool has_terminal;      // it made a pseudo-terminal
    // A local port that was not its own when it tried, but may yet be. `violation` names it.
    uint16_t awaited_port;
    uint64_t awaited_since;
};

// Adds the calls that the guard must see, each with the task stopped.
void guard_add_calls(struct syscall_set *calls);
// May fail the call as the kernel would have, or end the run. Leaves `fault` alone otherwise.
void guard_check(struct guard *guard, const struct call *call, struct fault *fault);
