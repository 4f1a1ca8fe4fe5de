// The parts of a trace line that depend on what a call or signal holds.
#pragma once

#include "base/buffer.h"
#include "syscalls/event.h"

enum constant_style { CONSTANTS_NAMED, CONSTANTS_RAW, CONSTANTS_VERBOSE };
enum hex_style { HEX_NEVER, HEX_ESCAPES, HEX_NON_ASCII_STRINGS, HEX_ALL_STRINGS };

struct text_style {
    uint32_t string_limit;
    enum constant_style constants;
    enum hex_style hex;
    bool unabbreviated;
    bool argument_names;
    bool descriptor_paths;
    bool descriptor_details;
};

// `read(3`: the name, and the arguments that are known on entry.
void text_append_entry(struct buffer *out, const struct call *call, const struct text_style *style);
// `, "abc", 4096)`: the rest. For a call that never returned, ` <unfinished ...>)` if any are left.
void text_append_exit(struct buffer *out, const struct call *call, const struct text_style *style);
// `3`, `-1 ENOENT (No such file or directory)`, `1 ([{fd=3, revents=POLLIN}])` or `?`.
void text_append_result(struct buffer *out, const struct call *call,
                        const struct text_style *style);
// `{si_signo=SIGCHLD, ...}`
void text_append_siginfo(struct buffer *out, const siginfo_t *info, const struct text_style *style);
