// A stack as JSON: an array of frames, innermost first.
#pragma once

#include "output/json_writer.h"
#include "syscalls/event.h"

// Each frame has `object`, `offset`, `function`, `file`, `line` and `inlined`.
void json_stack(struct json_writer *json, const char *key, const struct stack *stack);
