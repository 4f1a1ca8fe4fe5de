// The data that a call moved, in hexadecimal and as text.
#pragma once

#include "base/buffer.h"
#include "syscalls/event.h"

// Continues the call's line: each line of the dump starts with a newline, and ends without one.
void text_append_dump(struct buffer *out, const struct call *call);

static inline bool moves_several_messages(const struct call *call) {
    enum syscall_id id = call->syscall->id;
    return id == SYSCALL_sendmmsg || id == SYSCALL_recvmmsg || id == SYSCALL_recvmmsg_time64;
}
