// Whose code made a call: the nearest frame outside libc and the language's standard library.
#pragma once

#include "base/buffer.h"
#include "syscalls/event.h"

struct caller {
    const struct location *location; // null if the stack is null or empty
    const struct source_frame *frame;
    // The stack has no frame of the program's own, as in the loader or a flush at exit. The frame
    // is then the innermost.
    bool in_runtime;
};

// It compares strings, so keep the answer by the stack's id.
struct caller stack_caller(const struct stack *stack);

// These append the program's bytes unescaped. Where the fact is missing they give the next best
// ("parse (libz.so.1+0x1f2)", "app+0x1234"), and for a caller in the runtime its file:
// "[libc.so.6]". They need a location.
void caller_append_function(struct buffer *out, struct caller caller); // "parse"
void caller_append_line(struct buffer *out, struct caller caller);     // "/src/app.c:12"
