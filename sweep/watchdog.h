// Tells a run that is stuck from one that is only slow, by how much a clean run did.
#pragma once

#include "base/dense.h"
#include "syscalls/event.h"
#include "syscalls/set.h"

constexpr uint64_t WATCHDOG_INTERVAL = 50 * NS_PER_MS; // between samples

struct workload {
    uint64_t calls;         // that succeeded and moved no data
    uint64_t bytes;         // read and written
    uint64_t longest_stall; // without progress
    uint64_t duration;
};

enum alarm {
    ALARM_NONE,
    ALARM_STALLED,
    ALARM_RETRYING,
    ALARM_FLOODING,
    ALARM_OVERDUE,
    ALARM_LEFTOVERS
};

// Set the first three members, and zero the rest.
struct watchdog {
    const struct workload *clean; // null in a clean run
    uint64_t time_limit;
    uint64_t expected_faults; // by a program that carries on as if nothing had failed

    struct workload work;
    uint64_t faults;
    uint64_t start, last_tick, stall;
    bool progressed, command_ended;
    uint64_t tick_cpu;         // used in this round of samples
    bool tick_sleeps;          // a task is waiting for a timer
    DENSE_ARRAY(uint64_t) cpu; // by slot
};

// Adds the calls that must be reported beside those that do I/O.
void watchdog_add_calls(struct syscall_set *calls);
// Needs every event. `faulted` says that a call met the run's fault.
enum alarm watchdog_note(struct watchdog *watchdog, const struct event *event, bool faulted);
