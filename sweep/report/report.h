// A finished sweep, for people and for tools.
#pragma once

#include "sweep/sweep.h"

// `stale` counts the baseline's entries that accepted nothing.
void sweep_render_text(struct buffer *out, const struct sweep *sweep, size_t stale);
void sweep_render_json(struct buffer *out, const struct sweep *sweep);
void sweep_render_junit(struct buffer *out, const struct sweep *sweep);
void sweep_render_lcov(struct buffer *out, const struct sweep *sweep);
