#include "output/text_time.h"

enum { MAX_DIGITS = 20, SECONDS_PER_DAY = 24 * 60 * 60 };

void text_append_padded(struct buffer *out, uint64_t value, size_t width, char fill) {
    size_t length = 1;
    for (uint64_t limit = 10; length < MAX_DIGITS && value >= limit; limit *= 10)
        length++;
    length = MAX(length, width);
    char *start = buffer_reserve(out, length);
    char *at = start + length;
    do {
        *--at = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    while (at > start)
        *--at = fill;
    out->length += length;
}

static void write_three_digits(char *at, uint32_t value) {
    at[0] = (char)('0' + value / 100);
    at[1] = (char)('0' + value / 10 % 10);
    at[2] = (char)('0' + value % 10);
}

static void append_fraction(struct buffer *out, uint64_t ns, enum precision precision) {
    if (precision == PRECISION_S)
        return;
    uint32_t fraction = ns % NS_PER_S;
    char *at = buffer_reserve(out, 1 + PRECISION_NS);
    *at++ = '.';
    write_three_digits(at, fraction / 1000000);
    write_three_digits(at + 3, fraction / 1000 % 1000);
    if (precision == PRECISION_NS)
        write_three_digits(at + 6, fraction % 1000);
    out->length += 1 + precision;
}

void text_append_seconds(struct buffer *out, uint64_t ns, size_t width, enum precision precision) {
    text_append_padded(out, ns / NS_PER_S, width, ' ');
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
            text_append_padded(out, second, 0, ' ');
        else
            append_time_of_day(out, second + SECONDS_PER_DAY + (uint64_t)run->utc_offset);
        clock->cached_second = second;
        clock->cached_length = out->length - start;
        memcpy(clock->cached, out->data + start, clock->cached_length);
    }
    append_fraction(out, ns, clock->precision);
}
