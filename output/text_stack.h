// Stacks under trace lines, each formatted once.
#pragma once

#include "base/buffer.h"
#include "base/dense.h"
#include "syscalls/event.h"

// Zero-initialise to start.
struct stack_texts {
    DENSE_ARRAY(struct buffer) by_id;
};

// A line per frame: " > /bin/app(parse+0x12) [0x1234] at app.c:7".
void text_append_stack(struct buffer *out, struct stack_texts *texts, const struct stack *stack);
void stack_texts_free(struct stack_texts *texts);
