// Calls that do the same job, whatever their names: `@read`, `@write` and so on.
#pragma once

#include "base/buffer.h"
#include "base/parse.h"
#include "syscalls/event.h"
#include "syscalls/set.h"

enum family { FAMILY_NONE, FAMILY_READ, FAMILY_WRITE, FAMILY_OPEN, FAMILY_SYNC, FAMILY_MEMORY };

extern const struct keyword family_keywords[];

// A call that copies between descriptors is in both FAMILY_READ and FAMILY_WRITE.
bool family_has(enum family family, const struct syscall *syscall);
// For a copy, FAMILY_WRITE.
enum family family_of(const struct syscall *syscall);

// As syscall_set_parse, with families among the names. `side` becomes FAMILY_READ or FAMILY_WRITE
// if the text names just one of the two.
bool family_set_parse(struct syscall_set *set, enum family *side, const char *text,
                      struct error *error);

// The descriptor that a call works on, or -1. Of a copy's two, the target unless `side` is
// FAMILY_READ.
int subject_descriptor(const struct call *call, enum family side);
// The path of that descriptor, or else the call's last path argument, or null.
const char *subject_path(const struct call *call, enum family side, struct buffer *scratch);
