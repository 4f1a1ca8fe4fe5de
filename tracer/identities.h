// A stage before the sink that adds `identities` to calls and signals, from /proc.
#pragma once

#include "syscalls/event.h"

enum { REMEMBERED_PIDS = 64 };

struct identifier {
    struct sink sink;
    struct sink *next;
    const struct detail *detail;
    pid_t last_found[REMEMBERED_PIDS]; // guesses at outer pids, by inner pid
};

// Returns the sink to send events to, which needs no closing: `next` itself if the detail asks for
// no identities.
struct sink *identifier_start(struct identifier *identifier, const struct detail *detail,
                              struct sink *next);
