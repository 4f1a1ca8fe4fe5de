// Endpoints of the descriptors that only /proc/PID/fdinfo describes.
#include "tracer/descriptors/endpoints.h"

#include "base/alloc.h"
#include "syscalls/names.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define COUNT_PREFIX "{eventfd-count="

static bool read_field(const char *info, const char *name, int base, uint64_t *value) {
    const char *field = strstr(info, name);
    if (field)
        *value = strtoull(field + strlen(name), nullptr, base);
    return field != nullptr;
}

static void append_eventfd(const char *info, struct buffer *into) {
    uint64_t value;
    if (!read_field(info, "\neventfd-count:", 16, &value))
        return;
    buffer_printf(into, COUNT_PREFIX "%#" PRIx64, value);
    if (read_field(info, "\neventfd-id:", 10, &value))
        buffer_printf(into, ", eventfd-id=%" PRIu64, value);
    if (read_field(info, "\neventfd-semaphore:", 10, &value))
        buffer_printf(into, ", eventfd-semaphore=%" PRIu64, value);
    buffer_append_char(into, '}');
}

static void append_signalfd(const char *info, struct buffer *into) {
    enum { SIGNAL_COUNT = 64 };
    uint64_t mask;
    if (!read_field(info, "\nsigmask:", 16, &mask))
        return;
    bool inverted = __builtin_popcountll(mask) >= SIGNAL_COUNT * 2 / 3;
    buffer_append_text(into, inverted ? "signalfd:~[" : "signalfd:[");
    for (mask = inverted ? ~mask : mask; mask != 0; mask &= mask - 1) {
        buffer_append_text(into, signal_name(__builtin_ctzll(mask) + 1) + strlen("SIG"));
        if (mask & (mask - 1))
            buffer_append_char(into, ' ');
    }
    buffer_append_char(into, ']');
}

static void append_pidfd(const char *info, struct buffer *into) {
    uint64_t pid;
    if (read_field(info, "\nPid:", 10, &pid) && (int64_t)pid > 0)
        buffer_printf(into, "pid:%" PRIu64, pid);
}

void endpoint_of_other(struct live_descriptor other, const char *link, struct buffer *into) {
    static const struct {
        const char *link;
        void (*append)(const char *info, struct buffer *into);
    } kinds[] = {
        {"anon_inode:[eventfd]", append_eventfd},
        {"anon_inode:[signalfd]", append_signalfd},
        {"anon_inode:[pidfd]", append_pidfd},
        {"pidfd:", append_pidfd},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!starts_with(link, kinds[i].link))
            continue;
        char path[64];
        char info[512] = "";
        snprintf(path, sizeof path, "/proc/%d/fdinfo/%d", other.tid, other.fd);
        AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
        if (read(fd, info, sizeof info - 1) > 0)
            kinds[i].append(info, into);
    }
}

bool endpoint_has_count(const struct file *file) {
    return file->kind == FILE_OTHER && file->endpoint && starts_with(file->endpoint, COUNT_PREFIX);
}

void endpoint_after_transfer(const struct file *file, bool written, uint64_t amount,
                             struct buffer *into) {
    char *rest;
    uint64_t count = strtoull(file->endpoint + strlen(COUNT_PREFIX), &rest, 16);
    count = written ? count + amount : count - MIN(count, amount);
    buffer_printf(into, COUNT_PREFIX "%#" PRIx64 "%s", count, rest);
}
