// What the front process and the tracer share. Each wakes the other with SIGCHLD.
#pragma once

#include "tracer/signals.h"

#include <stdatomic.h>

struct link {
    pid_t front; // 0 with -D, where the caller becomes the command
    // The caller's signal state, which the command inherits.
    sigset_t mask;
    struct sigaction child_action;

    _Atomic uint64_t received; // signals that reached the front, by signal_bit
    _Atomic int stop_signal;   // the command has stopped, and the front should look the same
    _Atomic bool lingering;    // the verdict is in, but the tracer is not about to exit
    _Atomic bool decided;
    int verdict;
};

// The signals that both processes block, and take when it suits them.
void link_signals(sigset_t *set);
