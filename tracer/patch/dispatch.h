// The fast path under an inherited seccomp filter. That filter would outrank ours and hide the
// calls that it denies, so we install none, and Syscall User Dispatch catches unpatched calls
// instead.
#pragma once

#include "tracer/state.h"

// The launched thread has no filter of ours: chooses how else to supervise it.
void dispatch_replace_filter(struct thread *thread);
// Whether the inherited filter, if there is one, permits the calls that we make in a process.
bool dispatch_allows_recorder(struct tracer *tracer);

// Just before the thread resumes with `signal`: arms dispatch if that is safe. Returns whether it
// is armed; otherwise the thread must stop at every call.
bool dispatch_prepare(struct thread *thread, int signal);
// Returns true if the signal is dispatch's, in which case the call will be made again in our sight.
bool dispatch_take_signal(struct thread *thread, const siginfo_t *info);

// The kernel resets SIGSYS's action if dispatch finds it ignored, or caught and blocked.
void dispatch_expect_new_action(struct thread *thread);
void dispatch_read_action(struct thread *thread);
void dispatch_note_exec(struct thread *thread);
