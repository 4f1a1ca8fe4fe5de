// Turns what two clean runs found into trials.
#pragma once

#include "sweep/catalog.h"
#include "sweep/options.h"

// The trials point into the first catalog.
struct plan {
    struct trial *trials;
    size_t count;
    size_t count_in_all_shards;
};

void plan_make(struct plan *plan, struct catalog *first, const struct catalog *second,
               const struct sweep_options *options);
void plan_free(struct plan *plan);
