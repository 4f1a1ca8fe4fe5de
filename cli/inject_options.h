// The options of injection and sweeps.
#pragma once

#include "cli/options.h"

option_handler handle_inject, handle_fault, handle_seed;
option_handler handle_jobs, handle_shard, handle_sweep_allow, handle_sweep_fail_on,
    handle_sweep_only, handle_sweep_timeout, handle_sweep_baseline, handle_sweep_write_baseline,
    handle_sweep_junit, handle_sweep_lcov;

bool settle_injection(struct settings *settings, struct error *error);
bool settle_sweep(struct settings *settings, struct error *error);

// Names each rule that never fired. False if that fails the run.
bool report_idle_rules(const struct settings *settings, const struct injector *injector);
