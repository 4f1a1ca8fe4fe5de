#include "tracer/patch/ticks.h"

#include "base/clock.h"
#include "tracer/recorder/arch/x86_64/machine.h"

static struct tick_reading read_both(void) {
    enum { ATTEMPTS = 4, INTERRUPTED_TICKS = 1000 };
    struct tick_reading reading;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint64_t before = read_ticks();
        reading.ns = monotonic_ns();
        reading.ticks = read_ticks_in_order();
        if (reading.ticks - before < INTERRUPTED_TICKS)
            break;
    }
    return reading;
}

void ticks_start(struct tick_clock *clock) {
    clock->origin = clock->latest = read_both();
    clock->overhead = UINT64_MAX;
    for (int sample = 0; sample < 16; sample++) {
        uint64_t before = read_ticks();
        uint64_t after = read_ticks();
        clock->overhead = MIN(clock->overhead, after - before);
    }
}

void ticks_update(struct tick_clock *clock) {
    clock->latest = read_both();
    uint64_t ns = clock->latest.ns - clock->origin.ns;
    uint64_t ticks = clock->latest.ticks - clock->origin.ticks;
    // A second is enough, and a longer span could take in a suspension of the machine.
    if (ticks && (ns < NS_PER_S || !clock->scale))
        clock->scale = (uint64_t)(((unsigned __int128)ns << 32) / ticks);
}
