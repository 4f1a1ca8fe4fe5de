// One stream of events to several sinks.
#pragma once

#include "syscalls/event.h"

// Takes over the sinks, which see each event in the order given.
struct sink *fanout_open(struct sink *const *sinks, size_t count);

// The same for two, of which the first is spared the calls until one is of another ABI than ABI_64.
struct sink *fanout_open_bypassing(struct sink *bystander, struct sink *next);
