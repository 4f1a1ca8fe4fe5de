// The tracer process.
#pragma once

#include "tracer/launch.h"

// `prepared` is the launch of a command that waits in another process (-D), or null.
[[noreturn]] void run_tracer(const struct tracer_config *config, struct link *link,
                             struct launch *prepared);
