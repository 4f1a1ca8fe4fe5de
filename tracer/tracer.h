// Runs or attaches to programs and turns what they do into events.
#pragma once

#include "syscalls/event.h"
#include "syscalls/fault.h"
#include "syscalls/set.h"

enum engine { ENGINE_AUTO, ENGINE_PTRACE, ENGINE_SECCOMP, ENGINE_PATCH };

// What SIGINT, SIGTERM, SIGHUP and SIGQUIT do to a trace. They always reach the command.
enum interruption {
    INTERRUPT_ALWAYS,         // tracing ends
    INTERRUPT_UNLESS_HANDLED, // tracing goes on while the command survives the signal
};

// Who the command runs as.
struct credentials {
    uid_t uid;
    gid_t gid;
    const gid_t *groups;
    size_t group_count;
};

enum daemon_mode { DAEMON_NONE, DAEMON_GRANDCHILD, DAEMON_PROCESS_GROUP, DAEMON_SESSION };

struct tracer_config {
    const char *program;  // the file to execute, already found on PATH; null when only attaching
    char *const *command; // its argv
    char *const *environment;
    const struct credentials *credentials; // null: ours
    const pid_t *attach;
    size_t attach_count;

    enum engine engine;
    bool follow;
    bool detach_on_exec;
    bool kill_on_exit;
    uint64_t call_limit; // detach after this many reported calls; 0: never
    enum interruption interruption;
    bool ignore_terminal_stop;
    enum daemon_mode daemon;
    // The caller has no more use for the descriptors that the command inherits, but for stderr and
    // `ordered_fd`. They are closed, so that a pipe ends when the command closes it.
    bool last_run;

    struct syscall_set calls; // the calls to report
    struct detail detail;
    bool only_counts;        // nothing reads a call's `args` or a task's name, so they may be wrong
    bool ignores_file_kinds; // nothing reads a file's `kind` or `device`, so they may be wrong
    struct injector *injector; // may be null; its calls need not be reported ones
    uint64_t sample_interval;  // nanoseconds between rounds of EVENT_TASK_SAMPLE; 0: none
    // Where the trace text goes, or -1. The program's writes to the same file keep their order.
    int ordered_fd;
    bool explain; // say so when tracing changes what the program can do, and name its daemons
    bool stats;   // say which engine ran, how many calls stopped, and why

    struct sink *sink;
    // Runs after EVENT_RUN_END, to close sinks and print reports. `end` is null if tracing could
    // not start. Takes the wait status that the run would end with, and returns the one to use.
    int (*finish)(void *context, const struct run_end *end, int status);
    void *context;
};

// Forks the tracer, in which the sink, the injector and `finish` run, and waits for its verdict,
// forwarding signals meanwhile. Returns that wait status. The tracer itself lives on while any task
// that it cannot detach from does.
//
// The command inherits the caller's signal state and every descriptor that lacks FD_CLOEXEC.
int trace(const struct tracer_config *config);

// Ends this process as the wait status says: by exit or by a signal.
[[noreturn]] void exit_like(int status);
