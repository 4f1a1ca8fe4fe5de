#include "tracer/calls.h"

#include "base/diag.h"
#include "tracer/arch/x86_64/registers.h"
#include "tracer/edits.h"
#include "tracer/filter.h"
#include "tracer/guards.h"
#include "tracer/memory.h"
#include "tracer/patch/heat.h"
#include "tracer/patch/image.h"
#include "tracer/patch/rescue.h"
#include "tracer/patch/slots.h"
#include "tracer/report.h"
#include "tracer/restart.h"
#include "tracer/stops.h"
#include "tracer/tamper.h"
#include "tracer/unwind.h"

#include <errno.h>

typedef struct __ptrace_syscall_info call_info;

// Both the time in a call and the time before it include one round trip through the tracer. The
// shorter of the two is little else, and a running median of that is the cost of a stop.
static uint64_t time_in_call(struct thread *thread) {
    const uint64_t implausible = 300 * NS_PER_US;
    uint64_t elapsed = thread->reaped_at - MIN(thread->stop.resumed_at, thread->reaped_at);
    uint64_t sample = MIN(elapsed, thread->stop.gap);
    uint64_t *cost = &thread->tracer->stop_cost;
    uint64_t step = *cost / 8 + 1;
    if (!*cost && sample < implausible)
        *cost = sample / 2;
    else if (sample < MIN(implausible, 8 * *cost))
        *cost =
            sample > *cost ? *cost + MIN(step, sample - *cost) : *cost - MIN(step, *cost - sample);
    return elapsed - MIN(elapsed, *cost);
}

static bool begin(struct thread *thread, const call_info *info) {
    // The two members agree on where the number and the arguments are.
    uint64_t number = (uint64_t)(int32_t)info->entry.nr;
    enum abi abi = abi_of_call(info->arch, &number);
    if (thread->starting && syscall_by_number(abi, number)->id != SYSCALL_execve)
        return false;
    // Something can be left pending only if the program has damaged its ring.
    call_abandon(thread, CALL_UNFINISHED);
    call_begin(thread, abi, number, info->instruction_pointer, 0);
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        thread->call.args[i] = abi == ABI_32 ? (uint32_t)info->entry.args[i] : info->entry.args[i];
    return true;
}

static void on_entry(struct thread *thread, const call_info *info) {
    struct tracer *tracer = thread->tracer;

    if (tracer->state == RUN_DETACHING || !begin(thread, info)) {
        thread_resume(thread, 0);
        return;
    }
    struct call *call = &thread->call;
    struct stopped_call stop = {.active = true,
                                .gap = thread->reaped_at - thread->resumed_at,
                                .wrapper_number = call->number,
                                .wrapped_args = call->args[1]};
    stop.wrapped = memory_unwrap_call(thread);
    const struct call_watch *watch = watch_of(thread);
    // The call is not under way until the tracer has made any calls of its own in its place.
    call->outcome = CALL_UNFINISHED;
    if (!heat_note_stop(thread)) {
        thread_resume(thread, 0);
        return;
    }

    call->outcome = CALL_PENDING;
    thread->stop = stop;
    if (watch->tracked) {
        memory_capture(thread, PHASE_ENTRY, info->stack_pointer);
        if (watch->reported || watch->injected)
            call->stack = unwind_stopped(thread);
        call_entered(thread, &thread->stop.fault);
    }
    if (watch->injected)
        tamper_entry(thread, info->op == PTRACE_SYSCALL_INFO_SECCOMP);
    if (call->tampering & TAMPERED_MEMORY)
        memory_capture(thread, PHASE_ENTRY, info->stack_pointer);
    call_announce(thread);
    slot_grant_allowance(thread);
    bool runs = !tamper_skips(&thread->stop.fault);
    bool guarded = runs && guard_entry(thread);
    if (watch->ordered)
        report_flush(tracer);
    if (!watch->tracked && !guarded && thread->supervision == SUPERVISE_FILTER) {
        thread->stop.active = false;
        call->outcome = CALL_UNFINISHED;
    }
    thread_resume_after(thread, thread->stop.fault.delay[PHASE_ENTRY]);
}

// Returns the delay to inject.
static uint64_t finish(struct thread *thread, int64_t result) {
    struct call *call = &thread->call;
    call->duration = time_in_call(thread);
    call->result = result;
    edits_undo_all(thread);
    if (!tamper_skips(&thread->stop.fault))
        guard_exit(thread);
    tamper_exit(thread);
    if (thread->stop.wrapped && thread->stop.renumbered)
        REGISTER_SET(thread->task.tid, REGISTER_NUMBER, thread->stop.wrapper_number);
    if (call->result == -EINTR && !(call->tampering & TAMPERED_RESULT))
        restart_at_exit(thread, 0);
    if (call->result != result)
        REGISTER_SET(thread->task.tid, REGISTER_RESULT, call->result);
    thread->stop.active = thread->stop.creates_task = false;

    if (watch_of(thread)->tracked && call->outcome == CALL_PENDING)
        call_returned_at_stop(thread);
    call->outcome = CALL_RETURNED;
    return thread->stop.fault.delay[PHASE_EXIT];
}

static void on_exit_stop(struct thread *thread, const call_info *info) {
    int64_t result = info->exit.rval;
    if (thread->call.abi == ABI_32)
        result =
            (uint32_t)result >= (uint32_t)-MAX_ERRNO ? (int64_t)(int32_t)result : (uint32_t)result;
    uint64_t delay = finish(thread, result);
    if (thread->starting) {
        report_flush(thread->tracer);
        diag("cannot run %s: %s", thread->tracer->config->program, strerror((int)-result));
    }
    thread_resume_after(thread, delay);
}

uint64_t call_executed(struct thread *thread) {
    thread->stop.edit_count = 0;
    return thread->stop.active ? finish(thread, 0) : 0;
}

// Our filter's stop in a call whose entry we have already seen, or another filter's.
static void on_late_filter_stop(struct thread *thread, const call_info *info) {
    // With no tracer of the program's own, the kernel would answer a foreign stop with ENOSYS.
    if (info->seccomp.ret_data != FILTER_TAG || thread->stop.skip_pending)
        tamper_skip(thread);
    thread_resume(thread, 0);
}

void call_stop(struct thread *thread) {
    call_info info = thread->call_info;
    thread->call_info.op = PTRACE_SYSCALL_INFO_NONE;
    if (info.op == PTRACE_SYSCALL_INFO_NONE &&
        ptrace(PTRACE_GET_SYSCALL_INFO, thread->task.tid, sizeof info, &info) <= 0)
        return;
    if (info.op == PTRACE_SYSCALL_INFO_EXIT) {
        if (thread->stop.active)
            on_exit_stop(thread, &info);
        else
            thread_resume(thread, 0);
    } else if (thread->stop.active && info.op == PTRACE_SYSCALL_INFO_SECCOMP) {
        on_late_filter_stop(thread, &info);
    } else if (thread->space->patches.has_recorder && is_trap(info.instruction_pointer)) {
        rescue_from_trap(thread);
        thread_resume(thread, 0);
    } else {
        on_entry(thread, &info);
    }
}

bool call_needs_repair(const struct thread *thread) {
    const struct stopped_call *stop = &thread->stop;
    return stop->active && (stop->edit_count || stop->fault.action != FAULT_RUN);
}
