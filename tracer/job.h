// Job control. The shell watches the front process, so that stops and goes on when the command
// does.
#pragma once

#include "tracer/state.h"

// A signal has reached the front.
void job_note_signal(struct tracer *tracer, int number);
void job_note_group_stop(const struct thread *thread, int number);
// For when the command runs again or has ended.
void job_resume_front(struct tracer *tracer);
