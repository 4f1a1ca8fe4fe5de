// Decides whether the recorder may follow the program's pointers without probing them first.
//
// The tracer discards a fault in the recorder and makes the call stop instead. But if the signal is
// blocked or ignored, the kernel has by then unblocked it and reset its action. So the recorder may
// fault only while no process ignores it and every change to a mask is seen. Each thread then asks
// for its own mask after any stop or change, and probes if it must.
#pragma once

#include "tracer/state.h"

void faults_start(struct tracer *tracer);
// At the entry of a call that has stopped.
void faults_note_call(struct thread *thread);
// For the rest of the run.
void faults_forbid(struct tracer *tracer);

// Whether the kernel has a fault waiting for the thread.
bool faults_pending(const struct thread *thread);

static inline bool is_fault(const siginfo_t *info) {
    return info->si_code > 0 && is_fault_signal(info->si_signo);
}
