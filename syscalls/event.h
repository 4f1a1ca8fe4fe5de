// The one stream that the tracer produces and every report consumes.
//
// Events arrive in time order; times are CLOCK_MONOTONIC nanoseconds. An event is valid only while
// it is being delivered, except that a task lives until its EVENT_TASK_END, and the run, files,
// locations and stacks live until EVENT_RUN_END has been delivered. Each is defined by an event
// before its first use. Strings come from the traced program and may hold any byte but NUL.
#pragma once

#include "syscalls/identities.h"
#include "syscalls/syscall.h"

#include <signal.h>
#include <sys/types.h>

// How much of each call is collected. Reports state what they need, and the run what it has.
struct detail {
    bool memory;           // what the arguments point to
    bool paths;            // path arguments, even without `memory`
    bool unabbreviated;    // with `memory`: whole arrays and environments
    bool whole_transfers;  // with `memory`: all that was read or written, past `string_limit`
    uint32_t string_limit; // with `memory`: bytes of a buffer, and elements of an array
    bool files;            // what each descriptor refers to; implies `paths`
    bool endpoints;        // with `files`: the addresses of sockets, and other such details
    bool stacks;
    bool libc_lines; // with `stacks`: lines and inlined calls inside glibc too, which are slow to
                     // load
    uint8_t identities; // with `memory`: enum identity_detail bits
};

struct run {
    char *const *command; // null-terminated; empty when only attaching
    struct detail detail;
    uint64_t start;
    int64_t realtime_offset; // added to an event's time, gives nanoseconds since the epoch
    int32_t utc_offset;      // seconds east, where the run took place
    size_t attach_count;     // processes named by -p
};

struct run_end {
    int status;       // wait status of the command; 0 when only attaching
    bool interrupted; // tracing ended before the tasks did
    uint64_t user_ns, system_ns, peak_resident_bytes; // as time(1) gives them
};

struct task {
    pid_t tid;
    pid_t pid;
    pid_t creator; // tid of the task that made this one; 0 if launched or attached
    uint32_t slot; // small, unique among living tasks and then reused: an index for per-task state
    char name[TASK_NAME_SIZE];
};

enum file_kind {
    FILE_OTHER, // eventfd, epoll and the like
    FILE_REGULAR,
    FILE_DIRECTORY,
    FILE_CHARACTER_DEVICE,
    FILE_BLOCK_DEVICE,
    FILE_PIPE,
    FILE_SOCKET,
};

// What a descriptor refers to. Equal contents share one object.
struct file {
    uint32_t id; // dense, from 0
    enum file_kind kind;
    const char *path; // as /proc/PID/fd gives it: "/etc/passwd", "pipe:[71]", "socket:[72]"
    bool deleted;     // `path` carries no mark of it
    uint64_t device;  // of a character or block device
    const char
        *endpoint; // "TCP:[127.0.0.1:5->127.0.0.1:6]", "pid:7"; null if none or not collected
};

struct source_frame {
    const char *function; // demangled; null outside any symbol
    const char *file;     // null without line information
    uint32_t line;
};

// One code address.
struct location {
    uint32_t id;        // dense, from 0
    const char *object; // path of the mapped file, or a label such as "[vdso]"; null if anonymous
    uint64_t offset;    // in that file; the address itself if anonymous
    uint64_t function_offset;          // from the start of the last frame's function
    uint32_t frame_count;              // at least 1
    const struct source_frame *frames; // inlined functions first, the real function last
};

struct stack {
    uint32_t id; // dense, from 0
    uint32_t depth;
    bool truncated;
    const struct location *const *locations; // innermost first
};

enum phase { PHASE_ENTRY, PHASE_EXIT, PHASE_COUNT };

// Pieces of the program's memory: a run of `struct snapshot_piece` (syscalls/capture_plan.h).
// The bytes may be garbage, so readers check every length.
struct snapshot {
    const char *bytes;
    size_t size;
};

struct descriptor {
    int fd; // AT_FDCWD stands for the working directory
    const struct file *file;
};

struct descriptor_list {
    const struct descriptor *items;
    size_t count;
};

enum call_outcome {
    CALL_PENDING,    // has not returned yet
    CALL_RETURNED,   // `result` is valid; it may be one of the kernel's ERESTART codes
    CALL_UNFINISHED, // never will: exit, death, or another thread's exec
    CALL_DETACHED,   // tracing ended first
};

// What was done to a call.
enum tampering {
    TAMPERED_RESULT = 1 << 0,
    TAMPERED_MEMORY = 1 << 1,
    TAMPERED_DELAY = 1 << 2,
    TAMPERED_LENGTH = 1 << 3,
};

struct call {
    const struct task *task;
    const struct syscall *syscall;
    enum abi abi;
    enum call_outcome outcome;
    uint64_t number;
    uint64_t args[SYSCALL_MAX_ARGS]; // whole registers; zero-extended for ABI_32
    int64_t result;                  // -errno on failure
    uint64_t start;
    uint64_t duration;             // wall-clock time in the call, less the tracer's own cost
    uint64_t address;              // just past the call instruction
    bool announced;                // an EVENT_CALL_ENTRY came before this EVENT_CALL
    uint8_t tampering;             // enum tampering bits
    const struct syscall *resumes; // for restart_syscall: the interrupted call, or null if unknown
    const struct stack *stack;     // null if not collected
    struct snapshot memory[PHASE_COUNT];
    struct descriptor_list descriptors[PHASE_COUNT];
    const struct identities *identities; // null if none or not collected
};

enum { MAX_ERRNO = 4095 };

// 0 unless the call returned an error.
static inline int call_errno(const struct call *call) {
    bool failed = call->outcome == CALL_RETURNED && call->result < 0 && call->result >= -MAX_ERRNO;
    return failed ? (int)-call->result : 0;
}

enum task_end_reason {
    TASK_FINISHED,   // see the wait status
    TASK_DETACHED,   // it runs on
    TASK_SUPERSEDED, // a leader, replaced by the thread that called exec
};

struct task_end {
    enum task_end_reason reason;
    int status;                   // TASK_FINISHED
    const struct task *successor; // TASK_SUPERSEDED: takes over the leader's tid after this event
};

// A look at a living task, on request.
struct task_sample {
    uint64_t user_ns, system_ns; // this task's own, since it started
    uint64_t resident_bytes;     // of its process
    const struct call *call;     // the selected call that it is in, or null
};

enum event_kind {
    EVENT_RUN_START,
    EVENT_FILE,
    EVENT_LOCATION,
    EVENT_STACK,
    EVENT_TASK_START,
    EVENT_TASK_RENAME, // by exec or prctl; the task already has its new name
    // The first half of a call. It may be left out when nothing comes between it and EVENT_CALL.
    EVENT_CALL_ENTRY,
    EVENT_CALL, // the whole call, exactly once, whatever its outcome
    EVENT_SIGNAL,
    EVENT_GROUP_STOP,
    EVENT_TASK_END,
    EVENT_TASK_SAMPLE,
    EVENT_TICK, // closes a round of samples
    EVENT_RUN_END,
};

struct event {
    enum event_kind kind;
    uint64_t time;
    const struct task *task; // null for events of the run and for definitions
    union {
        const struct run *run;
        const struct file *file;
        const struct location *location;
        const struct stack *stack;
        const struct call *call;
        struct {
            int number;
            const siginfo_t *info;               // null for EVENT_GROUP_STOP
            uint64_t address;                    // where the task stood
            const struct stack *stack;           // null if not collected
            const struct identities *identities; // likewise
        } signal;
        struct task_end task_end;
        struct task_sample sample;
        const struct run_end *run_end;
    };
};

// A consumer of events. Embed it in the consumer's own state.
struct sink {
    void (*consume)(struct sink *sink, const struct event *event);
    // Writes out whatever is buffered. False asks for tracing to end; a sink that cannot write
    // says why, once. May be null.
    bool (*flush)(struct sink *sink);
    // Frees the sink. False if it failed at any point.
    bool (*close)(struct sink *sink);
};

static inline bool sink_flush(struct sink *sink) {
    return !sink->flush || sink->flush(sink);
}

static inline void sink_send(struct sink *sink, const struct event *event) {
    sink->consume(sink, event);
}
