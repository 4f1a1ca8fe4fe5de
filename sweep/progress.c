#include "sweep/progress.h"

#include "base/clock.h"
#include "base/diag.h"

#include <stdio.h>
#include <unistd.h>

constexpr uint64_t REDRAW_INTERVAL = 100 * NS_PER_MS;
constexpr uint64_t LOG_INTERVAL = 10 * NS_PER_S;

struct progress progress_start(bool logged) {
    bool terminal = isatty(STDERR_FILENO);
    return (struct progress){terminal, logged,
                             .next_time = terminal ? 0 : monotonic_ns() + LOG_INTERVAL};
}

void progress_show(struct progress *progress, const char *stage, size_t done, size_t count) {
    uint64_t now = monotonic_ns();
    if (now < progress->next_time)
        return;
    progress->next_time = now + (progress->terminal ? REDRAW_INTERVAL : LOG_INTERVAL);
    progress->visible = progress->terminal;
    if (progress->terminal)
        fprintf(stderr, "\r\033[K%s: %zu of %zu ", stage, done, count);
    else if (progress->logged)
        diag("%s: %zu of %zu", stage, done, count);
}

void progress_clear(struct progress *progress) {
    if (progress->visible)
        fputs("\r\033[K", stderr);
    progress->visible = false;
}
