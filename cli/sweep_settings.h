// What the command line says about sweeps.
#pragma once

#include "sweep/baseline.h"

struct sweep_settings {
    bool wanted;
    const char *dependent; // an option that was given, and means nothing without --sweep
    struct sweep_options options;
    unsigned fail_on; // a bit for each verdict
    bool fail_on_given;
    struct baseline baseline;
    const char *new_baseline, *junit, *lcov; // files to write
};
