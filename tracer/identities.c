#include "tracer/identities.h"

#include "base/alloc.h"
#include "syscalls/decoder.h"
#include "tracer/memory.h"

#include <fcntl.h>
#include <glob.h>
#include <linux/nsfs.h>
#include <linux/sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PID_LEVELS = 33 }; // the kernel's limit on nesting, and the root

// A task's id in each pid namespace, from ours inwards. Returns how many there are.
static size_t read_ids(pid_t tid, pid_t ids[MAX_PID_LEVELS]) {
    char status[16384];
    char *at =
        proc_read(tid, "status", status, sizeof status) ? strstr(status, "\nNSpid:") : nullptr;
    size_t count = 0;
    for (at = at ? at + strlen("\nNSpid:") : nullptr; at && *at == '\t' && count < MAX_PID_LEVELS;)
        ids[count++] = (pid_t)strtol(at, &at, 10);
    return count;
}

// The inode of one of a task's namespaces, or of an ancestor of it. 0 on failure.
static uint64_t namespace_of(pid_t tid, const char *kind, size_t levels_up) {
    char name[32];
    snprintf(name, sizeof name, "ns/%s", kind);
    int fd = proc_open(tid, name, O_RDONLY);
    for (; fd >= 0 && levels_up; levels_up--) {
        AUTO_CLOSE int child = fd;
        fd = ioctl(child, NS_GET_PARENT);
    }
    AUTO_CLOSE int found = fd;
    struct stat status;
    return found >= 0 && fstat(found, &status) == 0 ? status.st_ino : 0;
}

struct inner_pid {
    pid_t pid;
    size_t level;
    uint64_t namespace;
};

static bool is_known_as(pid_t tid, const struct inner_pid *inner) {
    pid_t ids[MAX_PID_LEVELS];
    size_t count = read_ids(tid, ids);
    return count > inner->level && ids[inner->level] == inner->pid &&
           namespace_of(tid, "pid", count - 1 - inner->level) == inner->namespace;
}

// Our id for what `viewer` calls `pid`; 0 if there is none. `*nested` if the two can differ.
static pid_t translate(struct identifier *identifier, pid_t viewer, pid_t pid, bool *nested) {
    pid_t ids[MAX_PID_LEVELS];
    size_t count = read_ids(viewer, ids);
    *nested = count > 1;
    if (!*nested || ids[count - 1] == pid)
        return *nested ? viewer : pid;
    struct inner_pid inner = {pid, count - 1, namespace_of(viewer, "pid", 0)};
    pid_t *found = &identifier->last_found[pid % REMEMBERED_PIDS];
    if (*found && is_known_as(*found, &inner))
        return *found;
    *found = 0;
    glob_t tasks;
    glob("/proc/[0-9]*/task/[0-9]*", GLOB_NOSORT, nullptr, &tasks);
    // The newest are the likeliest.
    for (size_t i = tasks.gl_pathc; i-- && !*found;) {
        pid_t tid = (pid_t)strtol(strrchr(tasks.gl_pathv[i], '/') + 1, nullptr, 10);
        *found = is_known_as(tid, &inner) ? tid : 0;
    }
    globfree(&tasks);
    return *found;
}

struct search {
    struct emitter emitter;
    struct identifier *identifier;
    const struct task *task;
    struct identities found;
};

static void read_name(const struct task *viewer, pid_t tid, char name[TASK_NAME_SIZE]) {
    // A recorded call is seen late, and its own task's name is known as of that moment.
    if (tid == viewer->tid)
        memcpy(name, viewer->name, TASK_NAME_SIZE);
    else
        proc_read_name(tid, name);
}

static void identify_value(struct emitter *emitter, const struct value *value) {
    struct search *search = CONTAINER_OF(emitter, struct search, emitter);
    struct identities *found = &search->found;
    int64_t pid = llabs((int32_t)value->number); // a negative one names a group
    if ((value->kind != VALUE_PID && value->kind != VALUE_GROUP_ID) || !pid || pid > INT32_MAX ||
        (int32_t)value->number == -1 || found->count == MAX_IDENTITIES ||
        identity_of(found, (pid_t)pid))
        return;
    bool nested;
    pid_t outer = translate(search->identifier, search->task->tid, (pid_t)pid, &nested);
    if (!outer)
        return;
    struct identity *identity = &found->pids[found->count++];
    *identity = (struct identity){(pid_t)pid, nested ? outer : 0, ""};
    read_name(search->task, outer, identity->name);
}

// The CLONE_NEW* bits of a call that succeeded, and the task that is now in those namespaces.
static uint64_t entered_namespaces(struct identifier *identifier, const struct call *call,
                                   pid_t *tid) {
    struct decoder decoder = {.call = call};
    enum syscall_id id = call->syscall->id;
    *tid = call->task->tid;
    if (!succeeded(&decoder))
        return 0;
    if (id == SYSCALL_unshare || id == SYSCALL_setns)
        return call->args[id == SYSCALL_setns];
    if (id != SYSCALL_clone && id != SYSCALL_clone3)
        return 0;
    *tid = translate(identifier, *tid, (pid_t)call->result, &(bool){false});
    if (id == SYSCALL_clone)
        return call->args[0] & ~(uint64_t)CSIGNAL;
    const char *flags = fetch(&decoder, call->args[0], sizeof(uint64_t));
    return flags ? load(flags, sizeof(uint64_t)) : 0;
}

static bool identify_namespaces(struct search *search, const struct call *call) {
    static const uint64_t bits[NAMESPACE_KINDS] = {CLONE_NEWCGROUP, CLONE_NEWIPC, CLONE_NEWNS,
                                                   CLONE_NEWNET,    CLONE_NEWPID, CLONE_NEWTIME,
                                                   CLONE_NEWUTS,    CLONE_NEWUSER};
    pid_t tid;
    uint64_t flags = entered_namespaces(search->identifier, call, &tid);
    bool any = false;
    for (size_t kind = 0; kind < NAMESPACE_KINDS; kind++) {
        if (flags & bits[kind])
            search->found.namespaces[kind] = namespace_of(tid, namespace_name(kind), 0);
        any |= search->found.namespaces[kind] != 0;
    }
    return any;
}

static void identify_call(struct search *search, const struct event *event) {
    const struct detail *detail = search->identifier->detail;
    struct call call = *event->call;
    if (detail->identities & (IDENTIFY_NAMES | IDENTIFY_OUTER_PIDS)) {
        struct decode_options options = {.string_limit = detail->string_limit,
                                         .unabbreviated = detail->unabbreviated};
        decode_all_arguments(&call, options, &search->emitter);
        if (call.outcome == CALL_RETURNED && !call_errno(&call))
            decode_result(&call, options, &search->emitter);
    }
    bool entered = (detail->identities & IDENTIFY_NAMESPACES) && identify_namespaces(search, &call);
    call.identities = entered || search->found.count ? &search->found : nullptr;
    struct event changed = {event->kind, event->time, event->task, .call = &call};
    sink_send(search->identifier->next, &changed);
}

static void identifier_consume(struct sink *sink, const struct event *event) {
    struct identifier *identifier = CONTAINER_OF(sink, struct identifier, sink);
    struct search search = {{identify_value}, identifier, event->task, {}};
    if (event->kind == EVENT_CALL || event->kind == EVENT_CALL_ENTRY) {
        identify_call(&search, event);
    } else if (event->kind == EVENT_SIGNAL) {
        decode_siginfo(event->signal.info, &search.emitter);
        struct event changed = *event;
        changed.signal.identities = search.found.count ? &search.found : nullptr;
        sink_send(identifier->next, &changed);
    } else {
        sink_send(identifier->next, event);
    }
}

static bool identifier_flush(struct sink *sink) {
    return sink_flush(CONTAINER_OF(sink, struct identifier, sink)->next);
}

struct sink *identifier_start(struct identifier *identifier, const struct detail *detail,
                              struct sink *next) {
    *identifier =
        (struct identifier){{identifier_consume, identifier_flush, nullptr}, next, detail, {}};
    return detail->identities ? &identifier->sink : next;
}
