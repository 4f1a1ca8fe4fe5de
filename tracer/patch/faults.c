#include "tracer/patch/faults.h"

#include "tracer/memory.h"
#include "tracer/patch/slots.h"

#include <linux/ioctl.h>
#include <linux/userfaultfd.h>

static bool is_ignored(int number) {
    struct sigaction action;
    sigaction(number, nullptr, &action);
    return action.sa_handler == SIG_IGN;
}

// The command inherits what we ignore.
void faults_start(struct tracer *tracer) {
    tracer->fast.may_fault =
        tracer->watch->sees_masks && !is_ignored(SIGSEGV) && !is_ignored(SIGBUS);
}

void faults_forbid(struct tracer *tracer) {
    tracer->fast.may_fault = false;
    for (size_t i = 0; i < tracer->fast.recording_count; i++)
        slot_of(tracer->fast.recording[i])->may_fault = false;
}

static bool makes_faults_harmful(const struct thread *thread) {
    const struct call *call = &thread->call;
    uint64_t handler = 0;
    switch (call->syscall->id) {
    case SYSCALL_signal:
    case SYSCALL_sigaction:
        return is_fault_signal((int)call->args[0]);
    case SYSCALL_rt_sigaction:
        if (is_fault_signal((int)call->args[0]) && call->args[1])
            thread_peek(thread, call->args[1], &handler, call->abi == ABI_64 ? 8 : 4);
        return handler == (uint64_t)SIG_IGN;
    case SYSCALL_ioctl: // userfaultfd can fill a page for us that it would refuse the kernel
        return (uint32_t)call->args[1] == UFFDIO_API;
    default:
        return false;
    }
}

void faults_note_call(struct thread *thread) {
    if (thread->tracer->fast.may_fault && makes_faults_harmful(thread))
        faults_forbid(thread->tracer);
}

bool faults_pending(const struct thread *thread) {
    siginfo_t info;
    for (struct __ptrace_peeksiginfo_args next = {.nr = 1};
         ptrace(PTRACE_PEEKSIGINFO, thread->task.tid, &next, &info) == 1; next.off++)
        if (is_fault(&info))
            return true;
    return false;
}
