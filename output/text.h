// The trace as lines of text, laid out as strace does, or as JSON Lines.
#pragma once

#include "base/number_set.h"
#include "output/text_call.h"
#include "output/text_colour.h"
#include "output/text_time.h"
#include "syscalls/set.h"

enum pid_style {
    PID_WHEN_SEVERAL, // "[pid  1234] " while more than one task lives
    PID_ALWAYS,       // "1234  "
    PID_NEVER,
};

// Messages that can be turned off.
enum quiet {
    QUIET_ATTACH = 1 << 0,       // tasks named by -p, and detaching
    QUIET_CHILD_ATTACH = 1 << 1, // tasks found by following
    QUIET_EXIT = 1 << 2,
    QUIET_PATH_RESOLUTION = 1 << 3,
    QUIET_PERSONALITY = 1 << 4,
    QUIET_SUPERSEDED = 1 << 5,
};

struct text_options {
    struct text_style style;
    struct syscall_set unabbreviated;
    struct syscall_set shallow; // shown without the structures that they point to
    struct syscall_set raw;     // shown as plain numbers
    bool dumps;                 // whether the next two sets apply
    struct number_set dumped_reads, dumped_writes; // descriptors
    bool json; // JSON Lines instead; the options that only lay text out do not apply
    bool colour;
    struct palette palette;
    bool messages_only;  // no lines for calls, signals and exits
    unsigned quiet;      // enum quiet bits
    const pid_t *attach; // the tasks named by -p, as many as the run says; may be null
    enum pid_style pids;
    uint64_t call_limit; // to say when it is reached; 0: none
    uint32_t result_column;
    enum clock_format clock;
    enum precision clock_precision;
    bool relative_times;
    enum precision relative_precision;
    bool durations;
    enum precision duration_precision;
    bool numbers;
    bool addresses;
    bool stacks;
    uint32_t frame_limit;                    // 0: none
    const struct number_set *hidden_signals; // deaths by these get no line; may be null
};

struct text_destination {
    int fd;           // -1 gives each task a file of its own, "NAME.TID"
    const char *name; // also for error messages
    // Empty the file first. That waits for the run to start, so a failed start loses nothing.
    bool truncate;
};

// Takes over the descriptor, unless it is a standard one. `options` and the destination's name must
// outlive the sink.
struct sink *text_open(const struct text_options *options, struct text_destination destination);
