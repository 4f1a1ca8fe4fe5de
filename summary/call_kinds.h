// What summaries and sweeps ask about a call.
#pragma once

#include "syscalls/event.h"

#include <fcntl.h>
#include <sys/mman.h>

static inline bool call_succeeded(const struct call *call) {
    return call->outcome == CALL_RETURNED && !call_errno(call);
}

static inline bool call_opens(const struct call *call) {
    enum syscall_id id = call->syscall->id;
    return id == SYSCALL_openat || id == SYSCALL_open || id == SYSCALL_creat ||
           id == SYSCALL_openat2;
}

// 0 for openat2, whose flags are in memory.
static inline uint64_t call_open_flags(const struct call *call) {
    enum syscall_id id = call->syscall->id;
    if (id == SYSCALL_creat)
        return O_WRONLY | O_CREAT | O_TRUNC;
    return id == SYSCALL_openat ? call->args[2] : id == SYSCALL_open ? call->args[1] : 0;
}

static inline bool call_executes(const struct call *call) {
    return call->syscall->id == SYSCALL_execve || call->syscall->id == SYSCALL_execveat;
}

static inline bool call_syncs(const struct call *call) {
    enum syscall_id id = call->syscall->id;
    return id == SYSCALL_fsync || id == SYSCALL_fdatasync || id == SYSCALL_sync ||
           id == SYSCALL_syncfs || id == SYSCALL_msync || id == SYSCALL_sync_file_range;
}

static inline bool call_maps(const struct call *call) {
    return call->syscall->id == SYSCALL_mmap2 ||
           (call->syscall->id == SYSCALL_mmap && call->abi != ABI_32); // there it takes a struct
}

static inline bool call_maps_anonymously(const struct call *call) {
    return call_maps(call) && (call->args[3] & MAP_ANONYMOUS);
}

static inline bool call_polls(const struct call *call) {
    switch (call->syscall->id) {
    case SYSCALL_poll:
    case SYSCALL_ppoll:
    case SYSCALL_ppoll_time64:
    case SYSCALL_select:
    case SYSCALL__newselect:
    case SYSCALL_pselect6:
    case SYSCALL_pselect6_time64:
    case SYSCALL_epoll_wait:
    case SYSCALL_epoll_pwait:
    case SYSCALL_epoll_pwait2:
        return true;
    default:
        return false;
    }
}

// Whether it read, wrote, copied or mapped a file's bytes, even none.
static inline bool call_moved_bytes(const struct call *call) {
    return call_succeeded(call) && (call->syscall->transfer.shape != TRANSFER_NONE ||
                                    (call_maps(call) && !call_maps_anonymously(call)));
}

static inline uint64_t call_bytes(const struct call *call) {
    if (!call_moved_bytes(call))
        return 0;
    return call_maps(call) ? call->args[1] : (uint64_t)call->result;
}

// Which calls count, and for how long, so that all summaries agree.
struct counting {
    uint64_t overhead; // nanoseconds that come off each call's time
    bool interrupted;  // a task has had SIGINT
};

// Needs every event. True for a call that counts: one that never returns does not, unless it was
// still blocked when the user gave up.
static inline bool counting_takes(struct counting *counting, const struct event *event) {
    if (event->kind != EVENT_CALL) {
        counting->interrupted |= event->kind == EVENT_SIGNAL && event->signal.number == SIGINT;
        return false;
    }
    const struct call *call = event->call;
    if (LIKELY(call->outcome == CALL_RETURNED))
        return true;
    if (call->syscall->id == SYSCALL_exit || call->syscall->id == SYSCALL_exit_group)
        return false;
    return call->outcome == CALL_DETACHED || counting->interrupted;
}

static inline uint64_t counted_time(const struct counting *counting, const struct call *call) {
    return call->duration - MIN(call->duration, counting->overhead);
}
