// Starts the command under the tracer.
#pragma once

#include "base/buffer.h"
#include "tracer/link.h"
#include "tracer/tracer.h"
#include "tracer/watch.h"

// What both sides of the launch work out before they part.
struct launch {
    const struct tracer_config *config;
    const struct link *link;
    pid_t pid;
    int go[2]; // a pipe: one byte lets the command start
    enum engine engine;
    bool inherited_filter;
    struct watch *watch;
    struct buffer filter; // empty if the engine uses none
};

// Chooses the engine. Without a command, that is all. Says why if it fails.
bool launch_prepare(struct launch *launch, const struct tracer_config *config,
                    const struct link *link);

// Waits for the tracer, loads the filter and executes the program. If it has no filter it says so
// by raising SIGSTOP, which the tracer swallows.
[[noreturn]] void launch_become_command(const struct launch *launch);

// Closes the tracer's side of the pipe, with or without letting the command start.
void launch_release(struct launch *launch, bool start);
