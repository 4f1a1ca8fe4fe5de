#include "tracer/patch/remote.h"

#include "tracer/memory.h"
#include "tracer/patch/image.h"
#include "tracer/report.h"
#include "tracer/wait.h"

#include <errno.h>
#include <sys/syscall.h>
#include <sys/wait.h>

// Runs the thread to a call's exit, or else to the recorder's trap.
// Any status that ends the thread stays queued.
static bool run_until(struct remote *remote, bool exit, struct __ptrace_syscall_info *info) {
    struct thread *thread = remote->thread;
    bool steps = exit || thread->supervision != SUPERVISE_FILTER;
    long deliver = 0;
    while (!thread->has_status) {
        ptrace(steps ? PTRACE_SYSCALL : PTRACE_CONT, thread->task.tid, nullptr, deliver);
        if (!wait_for(thread))
            return false;
        int event = thread->status >> 16;
        int signal = WSTOPSIG(thread->status);
        bool is_signal = !event && signal != CALL_STOP_SIGNAL;
        if (!WIFSTOPPED(thread->status) || event == PTRACE_EVENT_EXEC ||
            (is_signal && signal != SIGSTOP))
            return false;
        wait_dequeue(thread);
        remote->interrupted |= event == PTRACE_EVENT_STOP;
        // SIGSTOP cannot be blocked. The group stop that it starts is entered when we are done.
        deliver = is_signal ? SIGSTOP : 0;
        siginfo_t sent;
        if (is_signal && ptrace(PTRACE_GETSIGINFO, thread->task.tid, nullptr, &sent) == 0)
            report_signal(thread, SIGSTOP, &sent);
        if (ptrace(PTRACE_GET_SYSCALL_INFO, thread->task.tid, sizeof *info, info) <= 0 ||
            info->op == PTRACE_SYSCALL_INFO_NONE)
            continue;
        bool at_exit = info->op == PTRACE_SYSCALL_INFO_EXIT;
        if (exit ? at_exit : !at_exit && is_trap(info->instruction_pointer))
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

// Turns the call that the thread stands in into another, which returns to `address` if that is
// given.
static bool divert(struct remote *remote, int64_t number, const uint64_t *args, uint64_t address,
                   uint64_t stack, struct __ptrace_syscall_info *info) {
    struct thread *thread = remote->thread;
    if (thread->has_status)
        return false;
    if (!remote->begun)
        begin(remote);
    registers call = remote->saved;
    call.REGISTER_NUMBER = (uint64_t)number;
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        *argument_of(&call, ABI_64, i) = args[i];
    if (address) {
        call.REGISTER_ADDRESS = address;
        call.REGISTER_STACK = stack;
    }
    if (remote->at_exit)
        registers_rewind(&call);
    registers_write(thread->task.tid, &call);
    remote->at_exit = !address;
    return run_until(remote, !address, info);
}

int64_t remote_call(struct remote *remote, int64_t number, const uint64_t args[SYSCALL_MAX_ARGS]) {
    // The recorder's own code runs on into a trap, which costs one stop instead of two.
    bool traps = remote->thread->space->patches.has_recorder;
    uint64_t address = traps ? RECORDER_LABEL(remote_call) + CALL_INSTRUCTION_SIZE : 0;
    struct __ptrace_syscall_info info;
    if (!divert(remote, number, args, address, 0, &info))
        return -ESRCH;
    return traps ? (int64_t)info.entry.args[1] : info.exit.rval;
}

bool remote_run(struct remote *remote, const struct script_step *steps, size_t count) {
    AUTO_BUFFER struct buffer script = {};
    buffer_append(&script, steps, count * sizeof *steps);
    buffer_append(&script, &(int64_t){-1}, sizeof(int64_t));
    // The thread is already in a call, so that becomes the first step.
    struct __ptrace_syscall_info info;
    return thread_poke(remote->thread, SCRIPT_BASE, script.data, script.length) &&
           divert(remote, steps->number, steps->args, RECORDER_LABEL(script_returned),
                  SCRIPT_BASE + offsetof(struct script_step, expected), &info) &&
           info.stack_pointer == SCRIPT_BASE + script.length;
}

bool remote_end(struct remote *remote) {
    struct thread *thread = remote->thread;
    pid_t tid = thread->task.tid;
    struct __ptrace_syscall_info info;
    if (!remote->begun)
        return true;
    // A pause can only come between calls, so the program's own is put off until after it.
    if (remote->interrupted && !remote->at_exit)
        divert(remote, SYS_getpid, (const uint64_t[SYSCALL_MAX_ARGS]){}, 0, 0, &info);
    if (thread->has_status)
        return false;
    if (remote->at_exit)
        registers_rewind(&remote->saved);
    registers_write(tid, &remote->saved);
    ptrace(PTRACE_SETSIGMASK, tid, sizeof remote->saved_mask, &remote->saved_mask);
    if (remote->interrupted)
        ptrace(PTRACE_INTERRUPT, tid, nullptr, nullptr);
    return !remote->at_exit;
}

bool remote_skip_to_exit(struct thread *thread) {
    struct __ptrace_syscall_info info;
    REGISTER_SET(thread->task.tid, REGISTER_NUMBER, NO_CALL);
    return run_until(&(struct remote){.thread = thread}, true, &info);
}
