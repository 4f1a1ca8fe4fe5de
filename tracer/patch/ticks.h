// Turns the recorder's time stamps into CLOCK_MONOTONIC.
#pragma once

#include "base/common.h"

struct tick_reading {
    uint64_t ticks, ns;
};

struct tick_clock {
    struct tick_reading origin, latest;
    uint64_t scale;    // nanoseconds per tick, times 2^32
    uint64_t overhead; // ticks between two readings with nothing in between
};

void ticks_start(struct tick_clock *clock);
// Takes a new `latest` reading.
void ticks_update(struct tick_clock *clock);

static inline uint64_t ticks_span(const struct tick_clock *clock, uint64_t ticks) {
    return (uint64_t)((unsigned __int128)ticks * clock->scale >> 32);
}

// Never later than the latest reading.
static inline uint64_t ticks_time(const struct tick_clock *clock, uint64_t ticks) {
    uint64_t age = ticks_span(clock, clock->latest.ticks - MIN(ticks, clock->latest.ticks));
    return clock->latest.ns - MIN(age, clock->latest.ns);
}
