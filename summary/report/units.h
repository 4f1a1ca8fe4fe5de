// Figures as people read them.
#pragma once

#include "base/common.h"

struct figure {
    char text[32];
};

struct figure format_count(uint64_t count); // "12,345"
// These keep three digits.
struct figure format_time(uint64_t nanoseconds); // "1.23ms"
struct figure format_size(uint64_t bytes);       // "512B", "1.23MiB"

struct figure format_figure(const char *format, ...) PRINTF_LIKE(1);
