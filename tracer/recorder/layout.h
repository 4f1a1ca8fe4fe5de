// The memory that the tracer and the recorder share.
//
//   RECORDER_BASE    code, a script, struct recorder_config    private, read-only; survives fork
//   ARENA_BASE       struct arena_header, then the slots  shared with the tracer; not inherited
#pragma once

#include "base/common.h"
#include "syscalls/capture_plan.h"
#include "syscalls/syscall.h"
#include "tracer/recorder/arch/x86_64/machine.h"
#include "tracer/signals.h"
#include "tracer/stack/rule.h"

enum {
    RECORDER_PAGE = 4096,
    CACHE_LINE = 64,
    RING_SIZE = 512 * 1024,
    RECORD_MAX_SIZE = 128 * 1024,
    RULE_TABLE_SIZE = 8192,
    RULE_PROBE_LIMIT = 64,
    PATCHED_RANGE_LIMIT = 16,
    DESCRIPTOR_FOLDER_SIZE = 24,
};

constexpr uint64_t SCRIPT_BASE = (uint64_t)RECORDER_BASE + 0x1e00;
constexpr uint64_t CONFIG_BASE = (uint64_t)RECORDER_BASE + 0x2000;
constexpr uint64_t ARENA_BASE = (uint64_t)RECORDER_BASE + 0x200000;
constexpr uint64_t RECORDER_END = (uint64_t)RECORDER_BASE + 0x100000000;

static inline uint64_t page_of(uint64_t address) {
    return address & ~(uint64_t)(RECORDER_PAGE - 1);
}

enum route_action : uint8_t {
    ROUTE_DECLINE, // the stub makes the call, in sight of the filter
    ROUTE_PASS,    // through the gate, unrecorded
    ROUTE_RECORD,
};

enum route_flag {
    ROUTE_RATIONED = 1 << 0, // may be injected into: only within the thread's allowance
    ROUTE_STACK = 1 << 1,
    ROUTE_RESULT_FACTS = 1 << 2,
    ROUTE_FIRST_FACTS = 1 << 3,
    ROUTE_WRITES = 1 << 4,      // to the descriptor in `written_arg`, which may be the trace's file
    ROUTE_PROTECTS = 1 << 5,    // mprotect, which may open patched code for writing
    ROUTE_TIMED_WAIT = 1 << 6,  // fails with EINTR even for an ignored signal
    ROUTE_SETS_ACTION = 1 << 7, // rt_sigaction
};

struct route {
    enum route_action action;
    uint8_t flags; // enum route_flag
    uint8_t written_arg;
    uint32_t plans; // offset in `recorder_config.plans`
};

struct recorder_config {
    uint64_t trace_device, trace_inode; // the file that the trace text goes to
    bool trace_is_terminal;
    bool files, endpoints; // as in struct detail
    bool omits_args;
    bool omits_modes; // from the facts
    bool dispatches;  // Syscall User Dispatch stands in for the filter
    struct route routes[SYSCALL_NUMBER_LIMIT];
    alignas(struct capture_plan) char plans[]; // each cut short after its last step
};

static inline size_t plan_size(const struct capture_plan *plan) {
    return offsetof(struct capture_plan, steps) + plan->step_count * sizeof(struct capture_step);
}

struct address_range {
    uint64_t start, end;
};

struct rule_entry {
    uint64_t address; // 0 if free
    struct unwind_rule rule;
};

// Where the search for an address's rule starts; it goes on to the next free entry.
static inline uint32_t rule_home(uint64_t address) {
    return (uint32_t)((address * UINT64_C(0x9e3779b97f4a7c15)) >> 40) % RULE_TABLE_SIZE;
}

struct arena_header {
    struct address_range patched[PATCHED_RANGE_LIMIT];
    struct rule_entry rules[RULE_TABLE_SIZE];
} __attribute__((aligned(RECORDER_PAGE)));

// Why a call stopped.
enum stop_reason : uint8_t {
    STOP_ENGINE,
    STOP_SUPERVISED,
    STOP_COLD,
    STOP_UNPATCHABLE,
    STOP_ARGUMENTS,
    STOP_BAD_POINTER,
    STOP_ON_RETURN,
    STOP_RING_FULL,
    STOP_INJECTION,
    STOP_STACK,
    STOP_ORDER,
    STOP_REASON_COUNT
};

// Followed by the argument registers unless they are omitted, `depth` stack addresses, the entry's
// snapshot pieces, the exit's, and the facts.
struct record {
    uint64_t start, end; // ticks
    int64_t result;
    uint64_t address;
    uint16_t number;
    uint16_t depth;
    uint32_t entry_size;
    uint32_t exit_size;
    uint32_t facts_size;
};

static inline size_t record_stack_offset(bool omits_args) {
    return sizeof(struct record) + (omits_args ? 0 : SYSCALL_MAX_ARGS * sizeof(uint64_t));
}

// Whether the thread blocks SIGSEGV or SIGBUS.
enum fault_mask : uint8_t { FAULTS_UNKNOWN, FAULTS_UNBLOCKED, FAULTS_BLOCKED };

// Set in `progress` while the record there holds a call's entry but not yet its exit.
constexpr uint64_t PROGRESS_ENTERED = UINT64_C(1);

// A thread's slot in the arena.
struct recorder_thread {
    char stack[THREAD_STACK_SIZE];
    struct saved_registers saved;
    const struct capture_plan *plan; // of the call under way
    enum stop_reason declined;
    enum fault_mask fault_mask;
    int32_t signalled_tid; // by its latest tgkill
    uint8_t blocks_sigsys; // kept up to date under dispatch

    alignas(CACHE_LINE) uint64_t progress; // bytes of finished records, ever
    uint64_t origin; // the progress at which the ring last started from its beginning

    // Written by the tracer.
    alignas(CACHE_LINE) uint64_t consumed;
    uint64_t flushed; // while `progress` equals this, no trace text waits to be written
    int32_t tid;
    uint8_t catches_sigsys; // under dispatch, which the tracer must then disarm if it is blocked
    uint8_t may_fault;      // see tracer/patch/faults.h
    // "/proc/TID/fd/"; empty if the thread's /proc and paths are not the tracer's.
    char descriptor_folder[DESCRIPTOR_FOLDER_SIZE];

    alignas(RECORDER_PAGE) uint32_t allowances[SYSCALL_NUMBER_LIMIT];
    // A record that starts near the end runs on past it instead of wrapping.
    alignas(RECORDER_PAGE) char ring[RING_SIZE + RECORD_MAX_SIZE];
};

static inline struct record *record_at(struct recorder_thread *thread, uint64_t past_origin) {
    return (struct record *)&thread->ring[past_origin % RING_SIZE & ~UINT64_C(7)];
}

#define SAVED_AT(member, offset)                                                                   \
    static_assert(offsetof(struct recorder_thread, saved.member) == (offset), #member)
SAVED_AT(flags, THREAD_FLAGS);
SAVED_AT(number, THREAD_NUMBER);
SAVED_AT(stack_pointer, THREAD_RSP);
SAVED_AT(r12, THREAD_R12);
SAVED_AT(returned, THREAD_RETURNED);
