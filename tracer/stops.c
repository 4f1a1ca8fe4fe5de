#include "tracer/stops.h"

#include "base/clock.h"
#include "tracer/calls.h"
#include "tracer/edits.h"
#include "tracer/guards.h"
#include "tracer/job.h"
#include "tracer/patch/dispatch.h"
#include "tracer/patch/heat.h"
#include "tracer/patch/rescue.h"
#include "tracer/patch/rings.h"
#include "tracer/patch/slots.h"
#include "tracer/report.h"
#include "tracer/restart.h"
#include "tracer/threads.h"
#include "tracer/wait.h"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

void thread_detach(struct thread *thread, int signal) {
    // If this fails the thread is dying, and its status will follow.
    if (ptrace(PTRACE_DETACH, thread->task.tid, nullptr, (long)signal) == 0)
        thread_end(thread, (struct task_end){.reason = TASK_DETACHED});
}

void thread_resume(struct thread *thread, int signal) {
    struct tracer *tracer = thread->tracer;
    thread->held_until = 0;
    if (thread->has_status)
        return; // killed meanwhile
    if (tracer->state == RUN_DETACHING && !call_needs_repair(thread)) {
        thread_detach(thread, signal);
        return;
    }
    bool steps = !dispatch_prepare(thread, signal) && thread->supervision != SUPERVISE_FILTER;
    slot_prepare(thread, steps);
    thread->resumed_at = monotonic_ns();
    if (thread->stop.active && !thread->stop.resumed_at)
        thread->stop.resumed_at = thread->resumed_at;
    ptrace(steps || thread->stop.active ? PTRACE_SYSCALL : PTRACE_CONT, thread->task.tid, nullptr,
           (long)signal);
    wait_expect(thread);
}

void thread_resume_after(struct thread *thread, uint64_t delay) {
    if (!delay || thread->tracer->state != RUN_TRACING) {
        thread_resume(thread, 0);
        return;
    }
    uint64_t now = monotonic_ns();
    if (thread->stop.active)
        thread->stop.resumed_at = now; // a delay on entry counts as time in the call
    thread->held_until = now + MIN(delay, NEVER - 1 - now);
    tracer_wake_by(thread->tracer, thread->held_until);
}

static void on_signal(struct thread *thread, int number) {
    siginfo_t info;
    if (ptrace(PTRACE_GETSIGINFO, thread->task.tid, nullptr, &info))
        return;
    if (thread->starting && number == SIGSTOP && info.si_pid == thread->task.tid) {
        dispatch_replace_filter(thread);
        thread_resume(thread, 0);
        return;
    }
    // An injected signal seems to come from the kernel, not from us.
    if (number == thread->stop.fault.signal && info.si_code == SI_TKILL &&
        (info.si_pid == getpid() || !info.si_pid)) {
        info = (siginfo_t){.si_signo = number, .si_code = SI_KERNEL};
        ptrace(PTRACE_SETSIGINFO, thread->task.tid, nullptr, &info);
    }
    bool dispatched = dispatch_take_signal(thread, &info);
    bool ours = rescue_finish(thread, dispatched ? nullptr : &info) || dispatched;
    if (!ours) {
        restart_at_signal(thread, number);
        report_signal(thread, number, &info);
    }
    thread_resume(thread, ours ? 0 : number);
}

// A group stop, a new thread's first stop, or our own PTRACE_INTERRUPT.
static void on_pause(struct thread *thread, int number) {
    struct tracer *tracer = thread->tracer;
    if (thread->fresh) {
        thread->fresh = false;
        edit_undo(thread, &thread->inherited_edit);
        heat_note_birth(thread);
        restart_at_attach(thread);
        // CLONE_PTRACE hands us children that we did not ask for.
        if (!tracer->config->follow && !thread->wanted) {
            thread_detach(thread, 0);
            return;
        }
    } else {
        rescue_finish(thread, nullptr);
        if (number == SIGTRAP)
            restart_at_signal(thread, 0);
    }
    if (number == SIGTRAP || tracer->state == RUN_DETACHING) {
        thread_resume(thread, 0);
        return;
    }
    report_signal(thread, number, nullptr);
    job_note_group_stop(thread, number);
    thread->listening = true;
    ptrace(PTRACE_LISTEN, thread->task.tid, nullptr, nullptr);
}

static void on_exec(struct thread *leader, pid_t former_tid) {
    struct thread *thread = thread_executed(leader, former_tid);
    bool first = thread->starting;
    thread->starting = false;
    if (thread->tracer->config->detach_on_exec && !first) {
        thread_detach(thread, 0);
        return;
    }
    uint64_t delay = call_executed(thread);
    thread_read_image(thread);
    guard_new_image(thread);
    thread_resume_after(thread, delay);
}

static void on_event(struct thread *thread, int event) {
    unsigned long message;
    if (ptrace(PTRACE_GETEVENTMSG, thread->task.tid, nullptr, &message))
        return;
    if (event == PTRACE_EVENT_EXEC) {
        on_exec(thread, (pid_t)message);
        return;
    }
    thread_created(thread, (pid_t)message, event);
    thread_resume(thread, 0);
}

void stop_handle(struct thread *thread) {
    int status = thread->status;
    int event = status >> 16;
    bool at_call = WIFSTOPPED(status) &&
                   (WSTOPSIG(status) == CALL_STOP_SIGNAL || event == PTRACE_EVENT_SECCOMP);
    if (thread->listening && thread->task.tid == thread->tracer->command)
        job_resume_front(thread->tracer);
    thread->listening = false;
    thread->held_until = 0;
    if (WIFSTOPPED(status) && !at_call && (!event || event == PTRACE_EVENT_STOP))
        rescue_begin(thread);
    rings_drain(thread->tracer);
    ring_finish(thread);

    if (!WIFSTOPPED(status))
        thread_end(thread, (struct task_end){.reason = TASK_FINISHED, .status = status});
    else if (at_call)
        call_stop(thread);
    else if (event == PTRACE_EVENT_STOP)
        on_pause(thread, WSTOPSIG(status));
    else if (event)
        on_event(thread, event);
    else
        on_signal(thread, WSTOPSIG(status));
}
