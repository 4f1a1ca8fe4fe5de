#include "tracer/patch/rescue.h"

#include "tracer/patch/arch/x86_64/position.h"
#include "tracer/patch/faults.h"
#include "tracer/patch/image.h"
#include "tracer/patch/patches.h"
#include "tracer/patch/rings.h"
#include "tracer/patch/slots.h"
#include "tracer/report.h"
#include "tracer/restart.h"

#include <errno.h>

void rescue_begin(struct thread *thread) {
    struct thread_recorder *recorder = &thread->recorder;
    registers now;
    recorder->found_at = POSITION_PROGRAM;
    recorder->may_have_faulted = false;
    if (!thread->space->patches.has_recorder || !registers_read(thread->task.tid, &now))
        return;
    // A signal just past the gate comes from the call.
    bool past_gate = now.REGISTER_ADDRESS == RECORDER_LABEL(gate) + CALL_INSTRUCTION_SIZE;
    recorder->found_at = position_resolve(thread, &now);
    recorder->may_have_faulted = recorder->found_at >= POSITION_BEFORE_GATE && !past_gate;
    if (recorder->found_at != POSITION_PROGRAM)
        registers_write(thread->task.tid, &now);
    if (recorder->found_at == POSITION_BEFORE_GATE && ring_withdraw_entry(thread))
        call_suspend(thread);
}

static void complete_record(struct thread *thread, int signal) {
    struct call *call = &thread->call;
    registers now;
    if (!registers_read(thread->task.tid, &now) || !ring_withdraw_entry(thread))
        return;
    thread->tracer->statistics.stopped[STOP_ON_RETURN] += !thread->recorder.detoured;
    thread->recorder.detoured = false;
    uint64_t end = thread->reaped_at - thread->tracer->stop_cost / 2;
    call->duration = end - MIN(end, call->start);
    call->result = (int64_t)now.REGISTER_RESULT;
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++) // the record may omit them
        call->args[i] = *argument_of(&now, ABI_64, i);
    if (call->result == -EINTR) {
        restart_at_exit(thread, signal);
        REGISTER_SET(thread->task.tid, REGISTER_RESULT, call->result);
    }
    call_returned_at_stop(thread);
}

// A filter's SIGSYS names the call instruction.
static void relocate_sigsys(const struct thread *thread, siginfo_t *info) {
    registers now;
    if (!registers_read(thread->task.tid, &now))
        return;
    info->si_call_addr = (void *)now.REGISTER_ADDRESS;
    ptrace(PTRACE_SETSIGINFO, thread->task.tid, nullptr, info);
}

// Whether the signal is a fault of the recorder's own. A pause can come before its delivery.
static bool claim_fault(struct thread *thread, const siginfo_t *info) {
    struct thread_recorder *recorder = &thread->recorder;
    if (!info) {
        recorder->fault_pending |= recorder->may_have_faulted && faults_pending(thread);
        return false;
    }
    if (!is_fault(info) || !(recorder->may_have_faulted || recorder->fault_pending))
        return false;
    recorder->fault_pending = false;
    recorder->paused = true;
    if (recorder->has_slot)
        slot_of(thread)->declined = STOP_BAD_POINTER;
    // A program with one bad pointer tends to have more, and a probe is cheaper than a stop.
    faults_forbid(thread->tracer);
    return true;
}

bool rescue_finish(struct thread *thread, siginfo_t *info) {
    struct thread_recorder *recorder = &thread->recorder;
    bool faulted = claim_fault(thread, info);
    if (recorder->found_at == POSITION_PROGRAM)
        return faulted;
    int from_kernel = info && info->si_code > 0 ? info->si_signo : 0;
    bool stepped = from_kernel == SIGTRAP && info->si_code == TRAP_TRACE;
    if (recorder->found_at == POSITION_AFTER_GATE)
        complete_record(thread, info && !faulted ? info->si_signo : 0);
    if (from_kernel == SIGSYS)
        relocate_sigsys(thread, info);
    // A program that steps through its own code would never get past a patch.
    if (stepped) {
        patches_remove(thread, 0, UINT64_MAX);
        thread->space->patches.refused = true;
    }
    return faulted || stepped;
}

void rescue_from_trap(struct thread *thread) {
    // Registers that describe a finished call can only be set at an exit.
    if (!remote_skip_to_exit(thread))
        return;
    rescue_begin(thread);
    rescue_finish(thread, nullptr);
}
