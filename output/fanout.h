// One stream of events to several sinks.
#pragma once

#include "syscalls/event.h"

// Takes over the sinks, which see each event in the order given.
struct sink *fanout_open(struct sink *const *sinks, size_t count);
