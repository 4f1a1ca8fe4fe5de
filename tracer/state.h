// The tracer's own state: the run, its address spaces and their threads.
#pragma once

#include "base/buffer.h"
#include "tracer/descriptors/descriptors.h"
#include "tracer/link.h"
#include "tracer/patch/state.h"
#include "tracer/stack/stack.h"
#include "tracer/tracer.h"
#include "tracer/watch.h"

#include <sys/ptrace.h>
#include <uthash.h>

// What makes a thread stop at the calls that matter.
enum supervision {
    SUPERVISE_EVERY_CALL, // PTRACE_SYSCALL
    SUPERVISE_FILTER,     // our seccomp filter
    SUPERVISE_DISPATCH,   // Syscall User Dispatch while it is safe, otherwise PTRACE_SYSCALL
};

// One address space.
struct space {
    uint32_t users;
    int memory_fd;
    struct code_map *code; // null unless stacks are wanted
    struct patches patches;
};

// A register or a word of memory that the tracer changed for the length of one call.
struct edit {
    enum { EDIT_ARGUMENT, EDIT_MEMORY } kind;
    uint64_t where; // the register's offset, or the address
    uint64_t original;
    size_t size;
};

enum { MAX_EDITS = SYSCALL_MAX_ARGS + 2, MAX_SUSPENDED_CALLS = 4 };

// The call that a thread stopped at, between its entry and its exit.
struct stopped_call {
    bool active;
    bool skip_pending; // it must be skipped at our filter's stop, which is still to come
    bool renumbered;
    // A multiplexer stands for the call: its number, and the array that holds the call's arguments.
    bool wrapped;
    uint64_t wrapper_number, wrapped_args;
    bool creates_task; // and the new task has not been announced yet
    uint64_t clone_flags;
    uint64_t resumed_at;
    uint64_t gap; // from the thread's previous resumption to the entry
    struct fault fault;
    struct edit edits[MAX_EDITS];
    size_t edit_count;
};

// A timed wait that was restarted behind the program's back.
struct restarted_wait {
    uint64_t deadline; // 0 if there is none
    int64_t timeout_result;
    bool expired;
};

// A call whose entry was reported, but that a signal overtook before it ran.
struct suspended_call {
    uint64_t number, address;
    bool announced;
};

struct thread {
    struct task task;
    struct tracer *tracer;
    struct space *space;             // null until the thread's creator is known
    struct descriptors *descriptors; // null unless files are wanted
    UT_hash_handle hh;

    // The wait status that has been reaped and not yet handled.
    bool has_status;
    int status;
    uint64_t reaped_at;
    struct thread *prev, *next; // in the queue of statuses
    struct thread *prev_stepping, *next_stepping;
    struct __ptrace_syscall_info call_info; // of the current stop, if `op` is set

    enum supervision supervision;
    bool foreign_filter;
    bool view_differs;          // it has another root or mount namespace
    bool starting;              // it still runs our code, before the command's exec
    bool fresh;                 // its first stop is still to come
    bool wanted;                // launched or attached, as opposed to followed
    bool listening;             // in a group stop
    struct edit inherited_edit; // to undo in a fresh thread; `size` is 0 if there is none

    struct call call; // the current or latest call
    struct buffer memory[PHASE_COUNT];
    struct stopped_call stop;
    const struct syscall *interrupted; // what restart_syscall would resume
    struct restarted_wait wait;
    struct suspended_call suspended[MAX_SUSPENDED_CALLS];
    size_t suspended_count;

    uint64_t resumed_at;
    uint64_t held_until; // an injected delay; 0 if there is none
    struct thread_recorder recorder;
};

enum run_state {
    RUN_TRACING,
    RUN_DETACHING,
    RUN_SERVING, // the reports are done, and tasks that depend on us live on
};

struct polling {
    uint32_t penalty, rounds_to_skip;
    uint32_t guesses_left;
};

struct statistics {
    uint64_t recorded;
    uint64_t stopped[STOP_REASON_COUNT];
    uint64_t patched_sites;
};

struct tracer {
    const struct tracer_config *config;
    struct link *link;
    enum run_state state;
    enum engine engine;
    bool inherited_filter;
    bool has_filter; // ours
    struct watch *watch;

    struct thread *threads;      // by tid
    struct thread *queue;        // those with a status to handle, oldest first
    struct thread *stepping;     // those that should soon stop at a call, oldest first
    struct thread *lost_creator; // died while making a task, which may yet turn up
    size_t orphan_count;         // threads that wait for their creator
    bool *slots_taken;
    size_t slot_count;
    uint64_t next_timer; // no thread's delay or deadline ends earlier

    pid_t command; // 0 when only attaching
    bool command_ended;
    int stop_request; // a stop signal from the terminal that the command has not acted on
    bool front_stopped;
    struct run_end end;
    bool no_children;
    struct polling polling;

    struct run run;
    struct sink *sink;
    struct file_store *files;
    struct stack_store *stacks;
    uint64_t latest_time;
    uint64_t unflushed_since; // 0 if nothing waits
    uint64_t reported_calls;
    bool must_end;
    bool must_kill;
    uint32_t explained; // enum limitation bits

    uint64_t stop_cost; // what resuming a thread and seeing it stop again adds to a time
    struct fast_path fast;
    struct statistics statistics;
};

constexpr uint64_t NEVER = UINT64_MAX;

static inline void tracer_wake_by(struct tracer *tracer, uint64_t time) {
    tracer->next_timer = MIN(tracer->next_timer, time);
}

static inline const struct call_watch *watch_of(const struct thread *thread) {
    return watch_lookup(thread->tracer->watch, thread->call.abi, thread->call.number);
}

#define FOR_EACH_THREAD(tracer, each)                                                              \
    for (struct thread *each = (tracer)->threads; (each); (each) = (each)->hh.next)
