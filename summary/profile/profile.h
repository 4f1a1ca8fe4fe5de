// Why a program is slow: where its busy threads' time went, and which habits waste it.
//
// Times are nanoseconds. Files, sites and thread names are the program's bytes, unescaped.
#pragma once

#include "summary/interner.h"
#include "syscalls/event.h"

enum activity {
    ACTIVITY_COMPUTING,
    ACTIVITY_FILES,
    ACTIVITY_SYNCING,
    ACTIVITY_NETWORK,
    ACTIVITY_PIPES, // and terminals
    ACTIVITY_OTHER_CALLS,
    ACTIVITY_SLEEPING, // on a timer, a signal or an event that is not I/O
    ACTIVITY_WAITING,  // for another thread or process
    ACTIVITY_COUNT,
};

const char *activity_name(enum activity activity); // "file I/O"
const char *activity_key(enum activity activity);  // "file_io"

// The calls of one kind that one line made.
struct operation {
    const char *syscall;
    const char *file;    // the one that took longest; null if there is none
    uint32_t file_count; // more than 1 where none of the files stood out
    const char *line;    // null without stacks
    uint64_t calls, errors, time, bytes;
};

struct finding {
    const char *kind; // "tiny-reads"
    const char *cure; // a sentence
    char *evidence;   // a phrase, of our own words only: "5000 reads of 1 byte each"
    const char *function;
    struct operation operation; // the calls at fault
};

// Threads that did little but wait, by the call that they waited in longest.
struct idle_threads {
    const char *syscall;
    uint32_t count;
};

struct profile {
    uint64_t wall;
    bool has_usage; // false when only attaching, or if tracing ended before the command did
    uint64_t user, system, peak_resident_bytes;

    uint32_t busy_threads, idle_threads;
    uint64_t split[ACTIVITY_COUNT]; // of the busy threads
    uint64_t busy_time;             // the sum of the split
    // Busy threads' waits that the split leaves out, since other threads' work explains them.
    uint64_t mutual_waits;
    enum activity leading;
    char *verdict; // a sentence, of our own words only

    struct idle_threads *idle; // the most first
    size_t idle_count;
    struct operation *operations; // the longest first, without idle threads' waits
    size_t operation_count;
    struct interner left_out; // see profile_leaves_out
    struct finding *findings; // the costliest first
    size_t finding_count;
    const char *notes[2]; // sentences about what the profile cannot see
    size_t note_count;
};

// Whether nearly all the time of such calls is waits that `operations` leaves out. The file and
// line may be null.
bool profile_leaves_out(const struct profile *profile, const char *syscall, const char *file,
                        const char *line);

#define PROFILE_NEEDS                                                                              \
    ((struct detail){.paths = true, .files = true, .endpoints = true, .stacks = true})

// An attached process has no usage at the end, so its CPU time must come from samples.
constexpr uint64_t PROFILE_SAMPLE_INTERVAL = 250 * NS_PER_MS;

// `filtered` says that options keep some calls from the sink.
struct sink *profile_open(bool filtered);
// After EVENT_RUN_END. It lasts until the sink is closed.
const struct profile *profile_of(struct sink *sink);
// The activity of the call that the sink saw last.
enum activity profile_latest_activity(struct sink *sink);
