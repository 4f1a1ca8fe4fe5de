// The seccomp filter that stops the calls that the tracer watches.
#pragma once

#include "base/buffer.h"
#include "tracer/watch.h"

// Tells our SECCOMP_RET_TRACE from that of a filter of the program's own.
enum { FILTER_TAG = 0x7a11 };

// Leaves `program` empty if libseccomp refuses.
void filter_build(const struct watch *watch, struct buffer *program);
bool filter_load(const struct buffer *program);
