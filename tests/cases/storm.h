// Timer signals aimed into a loop of calls, however fast the tracer is.
#pragma once

#include "stress.h"
#include <time.h>

static timer_t storm_timer;
static long storm_delay = 10000;
static volatile long storm_seen, storm_calls;

static inline void storm_create(void) {
    CHECK(timer_create(CLOCK_MONOTONIC, nullptr, &storm_timer) == 0);
}

// Calls `call` until SIGALRM's handler counts itself in storm_seen or leaves by a jump.
static inline void storm_round(void (*call)(void)) {
    // Aim a few calls into the loop, going by where the last signal fell.
    if (storm_calls < 3 && storm_delay < 500000)
        storm_delay += storm_delay / 8;
    else if (storm_delay > 500)
        storm_delay -= storm_delay / 8;
    long before = storm_seen;
    struct itimerspec once = {.it_value.tv_nsec = storm_delay};
    storm_calls = 0;
    CHECK(timer_settime(storm_timer, 0, &once, nullptr) == 0);
    for (; storm_seen == before && storm_calls < 32; storm_calls++)
        call();
    while (storm_seen == before) {
    }
}
