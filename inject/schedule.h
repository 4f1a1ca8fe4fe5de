// Which occurrences of a call a rule fires on: `when=`.
#pragma once

#include "base/diag.h"

// `first`, `first + step` and so on, up to `last`. Occurrences count from 1.
struct schedule {
    uint64_t first, last, step;
};

#define SCHEDULE_ALWAYS ((struct schedule){.first = 1, .last = UINT64_MAX, .step = 1})

// "FIRST[..LAST][+[STEP]]"
bool schedule_parse(struct schedule *schedule, const char *text, struct error *error);

// How many occurrences pass before the next that fires, once `seen` have gone by. UINT64_MAX if
// none is left.
uint64_t schedule_gap(const struct schedule *schedule, uint64_t seen);
