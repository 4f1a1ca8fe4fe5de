// The table of threads: their births, execs and ends.
#pragma once

#include "tracer/state.h"

struct thread *thread_find(const struct tracer *tracer, pid_t tid);
// A thread of which only the id is known so far.
struct thread *thread_add(struct tracer *tracer, pid_t tid);

// Takes on a thread that has no traced creator: one that was launched or attached.
void thread_start_alone(struct thread *thread);
// `creator` has stopped to say that it made a task.
void thread_created(struct thread *creator, pid_t tid, int ptrace_event);
// Takes on new threads whose creators can no longer speak for them.
void threads_adopt_orphans(struct tracer *tracer);

// `leader` is the thread that holds the process id. Returns the one that called exec.
struct thread *thread_executed(struct thread *leader, pid_t former_tid);
// Catches up with the name and descriptors that exec left.
void thread_read_image(struct thread *thread);
void thread_read_name(struct thread *thread);

// Reports the end, and frees the thread.
void thread_end(struct thread *thread, struct task_end end);
void threads_free(struct tracer *tracer);

// Makes the thread stop soon, unless it is sure to before it runs any more of the program.
void thread_interrupt(const struct thread *thread);
