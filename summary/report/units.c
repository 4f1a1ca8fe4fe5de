#include "summary/report/units.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

struct figure format_figure(const char *format, ...) {
    struct figure figure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

struct figure format_count(uint64_t count) {
    if (count < 1000)
        return format_figure("%" PRIu64, count);
    return format_figure("%s,%03" PRIu64, format_count(count / 1000).text, count % 1000);
}

// `units` ends with null.
static struct figure scale(uint64_t whole, double step, const char *const *units) {
    double value = (double)whole;
    size_t unit = 0;
    for (; value >= 999.5 && units[unit + 1]; unit++)
        value /= step;
    int decimals = !unit || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    return format_figure("%.*f%s", decimals, value, units[unit]);
}

struct figure format_time(uint64_t nanoseconds) {
    return scale(nanoseconds, 1000, (const char *const[]){"ns", "us", "ms", "s", nullptr});
}

struct figure format_size(uint64_t bytes) {
    return scale(bytes, 1024, (const char *const[]){"B", "KiB", "MiB", "GiB", "TiB", nullptr});
}
