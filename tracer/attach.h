// Takes hold of the tasks that a run starts with.
#pragma once

#include "tracer/state.h"

// Each says why if it fails. The task runs on undisturbed.
bool attach_process(struct tracer *tracer, pid_t pid);
bool attach_command(struct tracer *tracer, pid_t pid);
