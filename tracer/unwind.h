// Stacks of stopped threads.
#pragma once

#include "tracer/state.h"

// Null unless stacks are wanted. Teaches the recorder what it learns on the way.
const struct stack *unwind_stopped(struct thread *thread);

// The thread has mapped new code.
void unwind_forget(struct thread *thread);
