// Collects wait statuses into a queue, so that every stopped thread gets its turn.
#pragma once

#include "tracer/state.h"

enum { CALL_STOP_SIGNAL = SIGTRAP | 0x80 };

// Asks the scheduler to run the tracer promptly. Children would inherit that.
void wait_shorten_slice(void);

// Queues every status that is ready. Returns whether the queue holds any.
bool wait_collect(struct tracer *tracer);
// The same, but keeps looking for a moment if that has been worthwhile lately.
bool wait_poll(struct tracer *tracer);
// Takes the oldest thread off the queue, or else one that has stopped since; null if there is none.
struct thread *wait_next(struct tracer *tracer);

// Waits for this thread's next status, queueing those of others. False if it never comes.
bool wait_for(struct thread *thread);

// The thread has just been resumed, and may well be the next to stop.
void wait_expect(struct thread *thread);
void wait_enqueue(struct thread *thread);
void wait_dequeue(struct thread *thread);
