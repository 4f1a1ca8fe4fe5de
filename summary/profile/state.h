// What the profile gathers during a run. For this folder only.
#pragma once

#include "summary/call_kinds.h"
#include "summary/labels.h"
#include "summary/profile/habits.h"
#include "summary/profile/profile.h"

struct thread_times {
    uint64_t start, lifetime;
    uint64_t in_calls;
    uint64_t by_activity[ACTIVITY_COUNT]; // computing is what remains of the lifetime
    uint64_t longest_wait;
    label waited_in;
    // Time in poll and the like, which belongs to the socket or pipe that is used next.
    uint64_t polled;
    uint8_t poll_patience; // so many more calls may come first
    bool sampled;
    uint64_t user, system; // at the last sample
    bool mostly_waits, idle;
};

struct profiler {
    struct sink sink;
    bool filtered;
    struct counting counting;
    struct labels labels;
    uint64_t start;
    uint64_t calls;
    // What the threads used between their samples, which stands in where the run has no usage.
    uint64_t first_tick, last_tick, sampled_user, sampled_system;
    enum activity last_activity;
    bool uses_io_uring;
    DENSE_ARRAY(struct thread_times) threads; // by party
    struct cells operations;                  // `kind` is the activity
    struct habits habits;
    struct profile profile;
};

// Whether it is spent waiting for something outside the thread.
static inline bool activity_waits(enum activity activity) {
    return activity >= ACTIVITY_NETWORK && activity != ACTIVITY_OTHER_CALLS;
}

// Fills in the profile, but for its findings.
void profile_conclude(struct profiler *profiler, const struct event *end);
