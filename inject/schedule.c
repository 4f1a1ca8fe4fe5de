#include "inject/schedule.h"

#include "base/alloc.h"
#include "base/parse.h"

#include <string.h>

// Ends `text` at `separator`, and returns what follows it, or null.
static const char *cut(char *text, const char *separator) {
    char *at = strstr(text, separator);
    if (!at)
        return nullptr;
    *at = '\0';
    return at + strlen(separator);
}

bool schedule_parse(struct schedule *schedule, const char *text, struct error *error) {
    AUTO_FREE char *first = xstrdup(text);
    const char *step = cut(first, "+");
    const char *last = cut(first, "..");
    *schedule = SCHEDULE_ALWAYS;
    if (!parse_number(first, 1, INT64_MAX, &schedule->first, error))
        return false;
    if (last && !parse_number(last, schedule->first, INT64_MAX, &schedule->last, error))
        return false;
    if (!last && !step)
        schedule->last = schedule->first;
    return !step || !*step || parse_number(step, 1, INT64_MAX, &schedule->step, error);
}

uint64_t schedule_gap(const struct schedule *schedule, uint64_t seen) {
    if (seen < schedule->first)
        return schedule->first - seen - 1;
    if (seen >= schedule->last)
        return UINT64_MAX;
    uint64_t gap = schedule->step - 1 - (seen - schedule->first) % schedule->step;
    return gap < schedule->last - seen ? gap : UINT64_MAX;
}
