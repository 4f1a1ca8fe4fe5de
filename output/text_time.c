#include "output/text_time.h"

#include "output/text_scalars.h"

enum { SECONDS_PER_DAY = 24 * 60 * 60 };

static inline void append_fraction(struct buffer *out, uint64_t ns, enum precision precision) {
    if (precision == PRECISION_S)
        return;
    char *at = buffer_reserve(out, 1 + DIGITS_ROOM);
    *at++ = '.';
    put_nine_digits(at, (uint32_t)(ns % NS_PER_S));
    buffer_commit(out, at + precision);
}

void text_append_seconds(struct buffer *out, uint64_t ns, size_t width, enum precision precision) {
    if (width)
        text_append_aligned(out, ns / NS_PER_S, width);
    else
        text_append_number(out, RADIX_UNSIGNED, ns / NS_PER_S);
    append_fraction(out, ns, precision);
}

static void append_time_of_day(struct buffer *out, uint64_t local_second) {
    unsigned second = (unsigned)(local_second % SECONDS_PER_DAY);
    buffer_printf(out, "%02u:%02u:%02u", second / 3600, second / 60 % 60, second % 60);
}

void text_append_clock(struct buffer *out, struct wall_clock *clock, const struct run *run,
                       uint64_t time) {
    uint64_t ns = time + (uint64_t)run->realtime_offset;
    uint64_t second = ns / NS_PER_S;
    if (LIKELY(clock->cached_length && second == clock->cached_second)) {
        memcpy(buffer_reserve(out, sizeof clock->cached), clock->cached, sizeof clock->cached);
        out->length += clock->cached_length;
    } else {
        size_t start = out->length;
        if (clock->format == CLOCK_FORMAT_UNIX)
            text_append_number(out, RADIX_UNSIGNED, second);
        else
            append_time_of_day(out, second + SECONDS_PER_DAY + (uint64_t)run->utc_offset);
        clock->cached_second = second;
        clock->cached_length = out->length - start;
        memcpy(clock->cached, out->data + start, clock->cached_length);
    }
    append_fraction(out, ns, clock->precision);
}
