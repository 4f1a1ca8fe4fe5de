// Hands each call to its check. Those for other processes and for the system are here.
#include "base/alloc.h"
#include "sweep/guard/checks.h"
#include "sweep/inspect.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum reach {
    REACH_NONE,
    REACH_SIGNAL,   // a process in argument 0, and a signal in argument 1
    REACH_PROCESS,  // a process in argument 0
    REACH_SECOND,   // a process in argument 1
    REACH_PRIORITY, // a kind of target in argument 0, and its id in argument 1
    REACH_PIDFD,    // a process behind the descriptor in argument 0
    REACH_IPC,      // harmless in an IPC namespace
    REACH_SYSTEM,
    REACH_UNCHECKED, // does what the guard cannot see; programs cope with kernels that lack it
    REACH_PRCTL,     // see hides_process
};

// clang-format off
static const uint8_t reaches[SYSCALL_ID_COUNT] = {
#define IS(name, reach) [SYSCALL_##name] = REACH_##reach
    IS(kill, SIGNAL), IS(tkill, SIGNAL), IS(rt_sigqueueinfo, SIGNAL),
    IS(tgkill, PROCESS), IS(rt_tgsigqueueinfo, PROCESS), IS(process_vm_writev, PROCESS),
    IS(prlimit64, PROCESS), IS(sched_setaffinity, PROCESS), IS(sched_setscheduler, PROCESS),
    IS(sched_setparam, PROCESS), IS(sched_setattr, PROCESS), IS(ptrace, SECOND),
    IS(setpriority, PRIORITY), IS(ioprio_set, PRIORITY),
    IS(pidfd_send_signal, PIDFD), IS(pidfd_getfd, PIDFD), IS(process_madvise, PIDFD),
    IS(ipc, IPC), IS(shmget, IPC), IS(shmat, IPC), IS(shmctl, IPC), IS(semget, IPC), IS(semop, IPC),
    IS(semtimedop, IPC), IS(semtimedop_time64, IPC), IS(semctl, IPC), IS(msgget, IPC),
    IS(msgsnd, IPC), IS(msgrcv, IPC), IS(msgctl, IPC), IS(mq_open, IPC), IS(mq_unlink, IPC),
    IS(mount, SYSTEM), IS(umount, SYSTEM), IS(umount2, SYSTEM), IS(move_mount, SYSTEM),
    IS(mount_setattr, SYSTEM), IS(open_tree, SYSTEM), IS(open_tree_attr, SYSTEM),
    IS(fsopen, SYSTEM), IS(fspick, SYSTEM), IS(chroot, SYSTEM), IS(pivot_root, SYSTEM),
    IS(setns, SYSTEM), IS(open_by_handle_at, SYSTEM), IS(swapon, SYSTEM), IS(swapoff, SYSTEM),
    IS(reboot, SYSTEM), IS(kexec_load, SYSTEM), IS(kexec_file_load, SYSTEM), IS(acct, SYSTEM),
    IS(init_module, SYSTEM), IS(finit_module, SYSTEM), IS(delete_module, SYSTEM),
    IS(sethostname, SYSTEM), IS(setdomainname, SYSTEM), IS(settimeofday, SYSTEM),
    IS(clock_settime, SYSTEM), IS(clock_settime64, SYSTEM), IS(stime, SYSTEM), IS(add_key, SYSTEM),
    IS(keyctl, UNCHECKED), IS(io_uring_setup, UNCHECKED),
    IS(prctl, PRCTL),
#undef IS
};
// clang-format on

void guard_add_calls(struct syscall_set *calls) {
    add_file_calls(calls);
    add_socket_calls(calls);
    for (enum syscall_id id = 0; id < SYSCALL_ID_COUNT; id++)
        if (reaches[id])
            syscall_set_add(calls, id);
}

int guard_stop(struct guard *guard, const struct call *call, const char *deed,
               const char *permission) {
    AUTO_FREE char *advice = permission ? xasprintf("--sweep-allow=%s allows that", permission)
                                        : xstrdup("--sweep-allow cannot allow that: give the "
                                                  "command a path within its working directory");
    guard->awaited_port = 0;
    fail(&guard->violation, "stopped %s in %s, before it could %s; %s", call->task->name,
         call->syscall->name, deed, advice);
    return STOP;
}

// 0 is the caller itself, and a negative id a group.
static int check_process(struct guard *guard, const struct call *call, pid_t id) {
    if (!id || guard->allowed->kinds & ALLOW_PROCESSES ||
        (id != -1 && members_include(guard->members, (pid_t)labs(id))))
        return 0;
    if (kill(id, 0))
        return errno;
    AUTO_FREE char *deed = id == -1 ? xstrdup("reach every process")
                                    : xasprintf("reach process %s%ld, which it did not start",
                                                id < 0 ? "group " : "", labs(id));
    return guard_stop(guard, call, deed, "processes");
}

static int check_pidfd(struct guard *guard, const struct call *call) {
    pid_t id = descriptor_process(call->task, (int)call->args[0]);
    return id > 0 ? check_process(guard, call, id) : id ? ESRCH : EBADF;
}

static int check_priority(struct guard *guard, const struct call *call) {
    enum { ONE_PROCESS, ONE_GROUP };
    int kind = (int)call->args[0] - (call->syscall->id == SYSCALL_ioprio_set);
    pid_t id = (pid_t)call->args[1];
    return check_process(guard, call, kind == ONE_PROCESS ? id : kind == ONE_GROUP ? -id : -1);
}

static int check_system(struct guard *guard, const struct call *call, enum reach reach) {
    if (guard->allowed->kinds & ALLOW_SYSTEM) {
        guard->shares_outside = true;
        return 0;
    }
    if (reach == REACH_IPC && guard->room->workspace->mounts)
        return 0;
    return guard_stop(guard, call, "change the system", "system");
}

static int check(struct guard *guard, const struct call *call) {
    enum reach reach = reaches[call->syscall->id];
    pid_t first = (pid_t)call->args[0];
    switch (reach) {
    case REACH_SIGNAL:
        if (!(int)call->args[1])
            return 0;
        return check_process(guard, call, first ? first : -getpgid(call->task->pid));
    case REACH_PROCESS:
        if (call->syscall->id == SYSCALL_prlimit64 && !call->args[2])
            return 0;
        return check_process(guard, call, first);
    case REACH_SECOND:
        return check_process(guard, call, (pid_t)call->args[1]);
    case REACH_PRIORITY:
        return check_priority(guard, call);
    case REACH_PIDFD:
        return check_pidfd(guard, call);
    case REACH_IPC:
    case REACH_SYSTEM:
        return check_system(guard, call, reach);
    case REACH_UNCHECKED:
        return ENOSYS;
    case REACH_PRCTL:
    case REACH_NONE:
        break;
    }
    int answer = check_file_call(guard, call);
    return answer ? answer : check_socket_call(guard, call);
}

// A process that is not dumpable is closed to the guard.
static bool hides_process(const struct call *call) {
    return call->syscall->id == SYSCALL_prctl && (int)call->args[0] == PR_SET_DUMPABLE &&
           !call->args[1];
}

void guard_check(struct guard *guard, const struct call *call, struct fault *fault) {
    bool stopped = *guard->violation.message && !guard->awaited_port;
    int answer = stopped ? STOP : check(guard, call);
    if (answer == STOP)
        *fault = (struct fault){.action = FAULT_ABORT, .result = -EPERM};
    else if (answer || hides_process(call))
        *fault = (struct fault){.action = FAULT_SKIP, .result = -answer};
}
