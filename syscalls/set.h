// Sets of calls, as in `-e trace=`.
#pragma once

#include "base/diag.h"
#include "syscalls/syscall.h"

struct syscall_set {
    // The last entry of each ABI stands for every number past the limit.
    bool members[ABI_COUNT][SYSCALL_NUMBER_LIMIT + 1];
};

static inline bool syscall_set_has(const struct syscall_set *set, enum abi abi, uint64_t number) {
    return set->members[abi][MIN(number, SYSCALL_NUMBER_LIMIT)];
}

void syscall_set_fill(struct syscall_set *set);
void syscall_set_add(struct syscall_set *set, enum syscall_id id); // in every ABI that has it
void syscall_set_merge(struct syscall_set *set, const struct syscall_set *other);
void syscall_set_intersect(struct syscall_set *set, const struct syscall_set *other);

// The names of calls and classes, and "all", counted from 0; null after the last.
const char *syscall_set_word(size_t index);

// Replaces `set` with what "[!][?]{NAME|%CLASS|/REGEX|NUMBER|all|none}[@ABI],..." names.
bool syscall_set_parse(struct syscall_set *set, const char *text, struct error *error);
