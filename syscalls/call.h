// Questions about one call, answered from its description.
#pragma once

#include "base/buffer.h"
#include "syscalls/event.h"

// `created` marks a descriptor that the call made.
typedef void descriptor_visitor(void *context, int fd, bool created);

// Visits each descriptor that this phase of the call mentions: in arguments, in captured memory
// and as its result. AT_FDCWD is among them when it is an argument or a path is relative to it.
// Returns whether the call's exit can mention any.
bool call_visit_descriptors(const struct call *call, enum phase phase, descriptor_visitor *visit,
                            void *context);

// What `fd` referred to in that phase; null if it was not open or files were not collected.
const struct file *call_file(const struct call *call, enum phase phase, int fd);

struct call_path {
    const char *text; // as the program gave it; points into the call's snapshot
    int directory;    // the descriptor that a relative path starts from, or AT_FDCWD
};

enum { CALL_MAX_PATHS = 2 };

// The readable path arguments, in order.
size_t call_paths(const struct call *call, struct call_path paths[CALL_MAX_PATHS]);

// Replaces the contents of `into` with the path, absolute if its directory is known, and without
// "." and ".." parts. Symbolic links stay. Returns the text.
const char *call_absolute_path(const struct call *call, const struct call_path *path,
                               struct buffer *into);

struct raw_call {
    struct call call;
    struct syscall description;
};

// The same call with every argument a plain number, built in `into`.
const struct call *call_as_raw(const struct call *call, struct raw_call *into);

// Bit N is set if argument N is a descriptor, or a path.
uint8_t syscall_descriptor_args(const struct syscall *syscall);
uint8_t syscall_path_args(const struct syscall *syscall);
