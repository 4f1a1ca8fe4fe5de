// Times in trace lines, without printf.
#pragma once

#include "base/buffer.h"
#include "syscalls/event.h"

// Digits after the decimal point.
enum precision { PRECISION_S = 0, PRECISION_MS = 3, PRECISION_US = 6, PRECISION_NS = 9 };

enum clock_format { CLOCK_FORMAT_NONE, CLOCK_FORMAT_TIME, CLOCK_FORMAT_UNIX };

// Set `format` and `precision`, and zero the rest.
struct wall_clock {
    enum clock_format format;
    enum precision precision;
    uint64_t cached_second;
    size_t cached_length;
    char cached[24];
};

// "12.000345", with the whole seconds right-aligned in `width`.
void text_append_seconds(struct buffer *out, uint64_t ns, size_t width, enum precision precision);
// "16:25:11.771468" or "1798907111.868", for an event's time.
void text_append_clock(struct buffer *out, struct wall_clock *clock, const struct run *run,
                       uint64_t time);
