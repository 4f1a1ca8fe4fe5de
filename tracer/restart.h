// A traced thread is woken by signals that it ignores, and by the tracer. Most calls then restart
// by themselves. This restarts those that would fail with EINTR instead, and keeps their time-outs.
#pragma once

#include "syscalls/syscall.h"

// The kernel's own codes, which a program never sees.
enum { ERESTARTNOHAND = 514, ERESTART_RESTARTBLOCK = 516 };

struct thread;

// Such calls are watched even when not reported, since a restart needs to know when they began.
bool is_timed_wait(enum syscall_id id);

// thread->call has failed with EINTR; this may change its result. `signal` is the one being
// delivered, or 0.
void restart_at_exit(struct thread *thread, int signal);
// At a signal or an interruption, for a call that the tracer has not seen.
void restart_at_signal(struct thread *thread, int signal);
void restart_at_attach(struct thread *thread);

void restart_note_result(struct thread *thread);
// Ends a restarted wait whose time is up.
void restart_check_deadline(struct thread *thread, uint64_t now);
