// Keeps the signals that the kernel forces on a thread from changing its signal state: faults (see
// tracer/patch/faults.h) and dispatch's SIGSYS.
#include "tracer/recorder/recorder.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>

enum { KERNEL_SIGSET_SIZE = 8, NO_SUCH_MASK_OPERATION = -1 };

static void read_mask(struct recorder_thread *thread) {
    const uint64_t faults = signal_bit(SIGSEGV) | signal_bit(SIGBUS);
    uint64_t blocked = faults;
    gate_call(SIG_BLOCK, 0, (uint64_t)&blocked, KERNEL_SIGSET_SIZE, 0, SYS_rt_sigprocmask);
    thread->fault_mask = blocked & faults ? FAULTS_BLOCKED : FAULTS_UNBLOCKED;
    thread->blocks_sigsys = (blocked & signal_bit(SIGSYS)) != 0;
}

void note_new_mask(struct recorder_thread *thread) {
    thread->fault_mask = FAULTS_UNKNOWN;
    if (CONFIG->dispatches)
        read_mask(thread);
}

bool probe_page(struct writer *writer, uint64_t address) {
    struct recorder_thread *thread = writer->thread;
    if (thread->may_fault && thread->fault_mask == FAULTS_UNKNOWN)
        read_mask(thread);
    if (faults_are_harmless(thread) || writer->readable_page == page_of(address))
        return true;
    // The kernel reads the set before it rejects the operation.
    if (gate_call((uint64_t)NO_SUCH_MASK_OPERATION, address & ~UINT64_C(7), 0, KERNEL_SIGSET_SIZE,
                  0, SYS_rt_sigprocmask) != -EINVAL)
        return false;
    writer->readable_page = page_of(address);
    return true;
}

bool may_ignore_faults(struct recorder_thread *thread) {
    const uint64_t action = thread->saved.args[1];
    if (!thread->may_fault || !action || !is_fault_signal((int)thread->saved.args[0]))
        return false;
    // The handler is the action's first word.
    return action % sizeof(uint64_t) ||
           !page_is_readable(&(struct writer){.thread = thread}, action) ||
           *(const uint64_t *)action == (uint64_t)SIG_IGN;
}
