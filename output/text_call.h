// The parts of a trace line that depend on what a call or signal holds.
#pragma once

#include "base/buffer.h"
#include "syscalls/decode.h"

#include <inttypes.h>

enum constant_style : uint8_t { CONSTANTS_NAMED, CONSTANTS_RAW, CONSTANTS_VERBOSE };
enum hex_style { HEX_NEVER, HEX_ESCAPES, HEX_NON_ASCII_STRINGS, HEX_ALL_STRINGS };

// What is shown beside a descriptor.
enum descriptor_detail {
    SHOW_PATH = 1 << 0,
    SHOW_DEVICE = 1 << 1,
    SHOW_SOCKET = 1 << 2,
    SHOW_EVENTFD = 1 << 3,
    SHOW_PIDFD = 1 << 4,
    SHOW_SIGNALFD = 1 << 5,
    SHOW_ENDPOINTS = SHOW_SOCKET | SHOW_EVENTFD | SHOW_PIDFD | SHOW_SIGNALFD,
};

struct text_style {
    struct decode_options decoding;
    enum constant_style constants;
    enum hex_style hex;
    bool argument_names;
    uint8_t identities;  // enum identity_detail bits
    uint8_t descriptors; // enum descriptor_detail bits
};

// `read`, or `syscall_0x3e7` for a call without a name.
static inline void text_append_name(struct buffer *out, const struct call *call) {
    if (LIKELY(call->syscall->name))
        buffer_append_text(out, call->syscall->name);
    else
        buffer_printf(out, "syscall_%#" PRIx64, call->number);
}

// `read(3`: the name, and the arguments that are known on entry.
void text_append_entry(struct buffer *out, const struct call *call, const struct text_style *style);
// `, "abc", 4096)`: the rest. For a call that never returned, ` <unfinished ...>)` if any are left.
void text_append_exit(struct buffer *out, const struct call *call, const struct text_style *style);
// Both at once, for a call that returned.
void text_append_call(struct buffer *out, const struct call *call, const struct text_style *style);
// `3`, `-1 ENOENT (No such file or directory)`, `1 ([{fd=3, revents=POLLIN}])` or `?`.
void text_append_result(struct buffer *out, const struct call *call,
                        const struct text_style *style);
// `{si_signo=SIGCHLD, ...}`
void text_append_siginfo(struct buffer *out, const siginfo_t *info,
                         const struct identities *identities, const struct text_style *style);
