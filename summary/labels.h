// Gives small numbers to what a call is about: its file, its caller, its process.
//
// Labels keep their own copy of every name, and so outlive the run. Zero-initialise to start.
#pragma once

#include "base/dense.h"
#include "summary/interner.h"
#include "syscalls/event.h"

// Equal texts have the same label.
typedef uint32_t label;
enum { NO_LABEL = 0 };

enum site_form { SITE_FUNCTION, SITE_LINE, SITE_LIBRARY, SITE_STACK, SITE_FORM_COUNT };

// A process or a thread, under the last name that it had.
struct party {
    pid_t pid;
    pid_t tid; // 0 for a process
    char name[TASK_NAME_SIZE];
};

struct task_parties {
    uint32_t process, thread; // indexes into `parties`
    bool alive;
};

struct labels {
    struct interner texts;
    struct party *parties;
    uint32_t party_count;
    DENSE_ARRAY(struct task_parties) by_slot;
    DENSE_ARRAY(label) by_site, by_errno;
    DENSE_ARRAY(struct subject) by_file;
    DENSE_ARRAY(struct syscall_facts) by_syscall;
    bool launches;        // the run starts a command
    uint64_t launch_time; // of the exec that starts the command; 0 until it is seen
    uint64_t unknown_number;
    label unknown_syscall; // the label of that number
    struct buffer scratch;
};

// What a call acts on.
struct subject {
    label file;          // for a copy between descriptors, the target
    label source;        // for such a copy only
    enum file_kind kind; // of `file`; a path that was not opened counts as FILE_REGULAR
    bool by_path;        // the call named it, and did not pass a descriptor
    bool is_terminal, is_stream_socket;
};

// Needs every event but the calls.
void labels_follow(struct labels *labels, const struct event *event);
void labels_free(struct labels *labels);

// Null for NO_LABEL. Valid until the next new label.
static inline const char *label_text(const struct labels *labels, label id) {
    return id ? interned(&labels->texts, id - 1) : nullptr;
}

static inline struct task_parties parties_of(const struct labels *labels, const struct task *task) {
    return labels->by_slot.items[task->slot];
}

// For the first task of a process, as it starts. Null if no traced task made it.
const struct task_parties *creator_of(const struct labels *labels, const struct task *task);

label label_syscall(struct labels *labels, const struct call *call);
label label_errno(struct labels *labels, const struct call *call);
// SITE_STACK has a line for each frame, innermost first; the rest name the nearest caller.
label label_site(struct labels *labels, const struct stack *stack, enum site_form form);
// The same, but the exec that starts the command has the site "[launch]": its stack is our own.
label label_call_site(struct labels *labels, const struct call *call, enum site_form form);
struct subject label_subject(struct labels *labels, const struct call *call);
