#include "tracer/patch/remote.h"

#include "tracer/patch/image.h"
#include "tracer/wait.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

// Runs the thread until it stops in a call, at its exit or else at an entry that returns to
// `address`. Any status that ends the thread stays queued.
static bool run_until(struct remote *remote, bool exit, uint64_t address,
                      struct __ptrace_syscall_info *info) {
    struct thread *thread = remote->thread;
    bool steps = exit || thread->supervision != SUPERVISE_FILTER;
    while (!thread->has_status) {
        ptrace(steps ? PTRACE_SYSCALL : PTRACE_CONT, thread->task.tid, NULL, NULL);
        if (!wait_for(thread))
            return false;
        int event = thread->status >> 16;
        int signal = WSTOPSIG(thread->status);
        bool is_signal = !event && signal != (SIGTRAP | 0x80);
        if (!WIFSTOPPED(thread->status) || event == PTRACE_EVENT_EXEC ||
            (is_signal && signal != SIGSTOP))
            return false;
        wait_dequeue(thread);
        remote->interrupted |= event == PTRACE_EVENT_STOP;
        remote->held_sigstop |= is_signal;
        if (ptrace(PTRACE_GET_SYSCALL_INFO, thread->task.tid, sizeof *info, info) <= 0 ||
            info->op == PTRACE_SYSCALL_INFO_NONE)
            continue;
        bool at_exit = info->op == PTRACE_SYSCALL_INFO_EXIT;
        if (exit ? at_exit : !at_exit && info->instruction_pointer == address)
            return true;
    }
    return false;
}

static void begin(struct remote *remote) {
    pid_t tid = remote->thread->task.tid;
    const uint64_t all = UINT64_MAX;
    remote->begun = true;
    registers_read(tid, &remote->saved);
    ptrace(PTRACE_GETSIGMASK, tid, sizeof remote->saved_mask, &remote->saved_mask);
    ptrace(PTRACE_SETSIGMASK, tid, sizeof all, &all);
}

int64_t remote_call(struct remote *remote, uint64_t number, const uint64_t args[SYSCALL_MAX_ARGS]) {
    struct thread *thread = remote->thread;
    if (thread->has_status)
        return -ESRCH;
    if (!remote->begun)
        begin(remote);
    registers call = remote->saved;
    call.REGISTER_NUMBER = number;
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        *argument_of(&call, ABI_64, i) = args[i];
    // The recorder's own code runs on into a trap, which costs one stop instead of two.
    bool traps = thread->space->patches.has_recorder;
    if (traps)
        call.REGISTER_ADDRESS = RECORDER_LABEL(remote_call) + CALL_INSTRUCTION_SIZE;
    if (remote->at_exit)
        registers_rewind(&call);
    registers_write(thread->task.tid, &call);

    struct __ptrace_syscall_info info;
    remote->at_exit = !traps;
    if (!run_until(remote, !traps, RECORDER_LABEL(trapped), &info))
        return -ESRCH;
    return traps ? (int64_t)info.entry.args[1] : info.exit.rval;
}

void remote_end(struct remote *remote) {
    struct thread *thread = remote->thread;
    pid_t tid = thread->task.tid;
    if (!remote->begun || thread->has_status)
        return;
    if (remote->at_exit) {
        registers again = remote->saved;
        registers_rewind(&again);
        registers_write(tid, &again);
        struct __ptrace_syscall_info info;
        if (!run_until(remote, false, remote->saved.REGISTER_ADDRESS, &info))
            return;
    }
    registers_write(tid, &remote->saved);
    ptrace(PTRACE_SETSIGMASK, tid, sizeof remote->saved_mask, &remote->saved_mask);
    if (remote->held_sigstop)
        tgkill(thread->task.pid, tid, SIGSTOP);
    if (remote->interrupted)
        ptrace(PTRACE_INTERRUPT, tid, NULL, NULL);
    *remote = (struct remote){.thread = thread};
}

bool remote_skip_to_exit(struct thread *thread) {
    struct __ptrace_syscall_info info;
    REGISTER_SET(thread->task.tid, REGISTER_NUMBER, NO_CALL);
    return run_until(&(struct remote){.thread = thread}, true, 0, &info);
}
