// Hands events to the sink, in the same way whether a call stopped or was recorded.
#pragma once

#include "tracer/state.h"

// Keeps times from running backwards, which two clocks could make them do by a few nanoseconds.
static inline uint64_t report_time(struct tracer *tracer, uint64_t time) {
    return tracer->latest_time = MAX(tracer->latest_time, time);
}

static inline void report(struct tracer *tracer, struct event *event) {
    if (tracer->state == RUN_SERVING)
        return;
    event->time = report_time(tracer, event->time);
    if (!tracer->unflushed_since)
        tracer->unflushed_since = event->time;
    sink_send(tracer->sink, event);
}

void report_task(struct thread *thread, enum event_kind kind);
void report_signal(struct thread *thread, int number, const siginfo_t *info);
void report_flush(struct tracer *tracer);

// Starts thread->call afresh. The caller fills in the arguments, memory and stack.
void call_begin(struct thread *thread, enum abi abi, uint64_t number, uint64_t address,
                uint64_t time);
// The entry is complete: brings descriptors up to date, and asks the injector. `fault` is null for
// a call that has already run.
void call_entered(struct thread *thread, struct fault *fault);
void call_announce(struct thread *thread);
void call_returned(struct thread *thread, uint64_t time, struct exit_evidence evidence);
// The same for a thread that stands just past its call, whose memory is captured now.
void call_returned_at_stop(struct thread *thread);
// Ends the current call, if there is one, without a result.
void call_abandon(struct thread *thread, enum call_outcome outcome);
// The announced call has not run after all. It goes on when the thread comes back to its site.
void call_suspend(struct thread *thread);

// The ways in which being traced shows, each explained once.
enum limitation { LIMIT_SECOND_TRACER, LIMIT_PRIVILEGES, LIMIT_STRICT_MODE, LIMIT_RING_DAMAGED };
void explain(const struct thread *thread, enum limitation limitation);
