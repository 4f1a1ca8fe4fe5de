// Unwinds stopped tasks and names their frames.
#pragma once

#include "syscalls/event.h"
#include "tracer/stack/rule.h"

#include <sys/user.h>

// Files, locations and stacks, shared by all processes of a run.
struct stack_store;
// The code that one address space has mapped.
struct code_map;

// EVENT_LOCATION and EVENT_STACK go to `sink`.
struct stack_store *stack_store_new(struct sink *sink);
void stack_store_free(struct stack_store *store); // after its code maps
// Frames in glibc and its loader get names but no lines or inlined calls, which spares inflating
// their debug files. Call it before the first stack.
void stack_store_omit_libc_lines(struct stack_store *store);

struct code_map *code_map_new(struct stack_store *store);
struct code_map *code_map_copy(const struct code_map *map); // for a forked child
void code_map_free(struct code_map *map);
// Executable mappings have changed, so addresses must be looked up afresh.
void code_map_invalidate(struct code_map *map);
// Reads the mappings now. PR_SET_DUMPABLE can hide them, and the last ones read then stay in use.
void code_map_read(struct code_map *map, pid_t tid);

// Marks an address at which a signal interrupted the task, as opposed to one just past a call.
constexpr uint64_t STACK_INTERRUPTED = UINT64_C(1) << 63;

struct raw_stack {
    uint32_t depth;
    uint64_t addresses[STACK_MAX_DEPTH]; // the task's own, then return addresses
};

// Starts from `registers`, which need not be the ones that the stopped task holds. `memory_fd` is
// its /proc/PID/mem. A negative `orig_rax` says that the task is not in a call.
void stack_unwind(struct code_map *map, pid_t tid, int memory_fd,
                  const struct user_regs_struct *registers, struct raw_stack *stack);

// The addresses may be garbage. If all came from stack_unwind since the last invalidation, this
// works after the task has died, too. It runs once per traced call, so a repeat is cheap.
const struct stack *stack_intern(struct code_map *map, pid_t tid, const uint64_t *addresses,
                                 uint32_t depth);

// The step that stack_unwind takes from one of its addresses. The first address counts as a return
// address too: it lies just past a call instruction of the kernel's kind.
struct unwind_rule stack_rule(struct code_map *map, pid_t tid, uint64_t address);
