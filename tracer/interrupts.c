#include "tracer/interrupts.h"

#include "base/clock.h"
#include "tracer/job.h"
#include "tracer/memory.h"
#include "tracer/threads.h"

#include <sched.h>

#include <unistd.h>

// Time for the command to die of the signal, or to act on it, with its last calls in the trace.
constexpr uint64_t GRACE_TO_DIE = 250 * NS_PER_MS;
constexpr uint64_t GRACE_TO_HANDLE = 1000 * NS_PER_MS;
constexpr uint64_t SAME_SIGNAL_WITHIN = 200 * NS_PER_MS;

static const struct timespec *const NO_WAIT = &(const struct timespec){};

static bool command_lives(const struct tracer *tracer) {
    return tracer->command && !tracer->command_ended;
}

// No signal but SIGKILL gets through to a traced thread there.
static bool waits_in_vfork(const struct tracer *tracer) {
    const struct thread *command = thread_find(tracer, tracer->command);
    return command && command->stop.active && command->stop.clone_flags & CLONE_VFORK;
}

static void end_trace_by(struct interrupts *interrupts, int number, uint64_t deadline) {
    interrupts->deadline = interrupts->signal ? MIN(interrupts->deadline, deadline) : deadline;
    interrupts->signal = number;
}

static void consider_ending(struct tracer *tracer, struct interrupts *interrupts, int number) {
    struct sigaction ours;
    sigaction(number, nullptr, &ours);
    bool asks_to_end =
        number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT;
    // A shell starts background jobs with SIGINT ignored, but it is the only way to end an attach.
    bool muted = ours.sa_handler == SIG_IGN && (number == SIGHUP || command_lives(tracer));
    muted |= !tracer->command && tracer->config->interruption == INTERRUPT_UNLESS_HANDLED;
    if (!asks_to_end || muted)
        return;
    uint64_t grace = 0;
    struct proc_status status;
    if (command_lives(tracer) && proc_read_status(tracer->command, &status)) {
        bool survives = (status.caught | status.ignored | status.blocked) & signal_bit(number) &&
                        !waits_in_vfork(tracer);
        if (survives && tracer->config->interruption == INTERRUPT_UNLESS_HANDLED) {
            interrupts->deferred = number;
            return;
        }
        grace = survives ? GRACE_TO_HANDLE : GRACE_TO_DIE;
    }
    end_trace_by(interrupts, number, monotonic_ns() + grace);
}

// The kernel signals a group's newest member first, so the tracer has its copy before the front
// does. If it has, the command has one too.
static void pass_on(struct tracer *tracer, struct interrupts *interrupts, int number) {
    bool to_group = monotonic_ns() - interrupts->direct_at[number] < SAME_SIGNAL_WITHIN;
    interrupts->direct_at[number] = 0;
    job_note_signal(tracer, number);
    if (!to_group)
        consider_ending(tracer, interrupts, number);
    if (command_lives(tracer) && (!to_group || getpgid(tracer->command) != getpgrp()))
        kill(tracer->command, number);
}

static void take_signals(struct tracer *tracer, struct interrupts *interrupts,
                         const struct timespec *timeout) {
    sigset_t signals;
    link_signals(&signals);
    siginfo_t info;
    for (int number; (number = sigtimedwait(&signals, &info, timeout)) > 0;) {
        if (number == SIGCHLD && timeout != NO_WAIT)
            return;
        timeout = NO_WAIT;
        if (number == SIGCHLD || info.si_pid == getpid())
            continue;
        interrupts->direct_at[number] = monotonic_ns();
        // With -D the trace is the command's companion, and ends when it does.
        if (tracer->link->front || number == SIGTERM)
            consider_ending(tracer, interrupts, number);
    }
}

void interrupts_wait(struct tracer *tracer, struct interrupts *interrupts, uint64_t until) {
    uint64_t now = monotonic_ns();
    if (interrupts->deferred && !command_lives(tracer)) {
        end_trace_by(interrupts, interrupts->deferred, now + GRACE_TO_DIE);
        interrupts->deferred = 0;
        until = now;
    }
    struct timespec timeout = timespec_from_ns(until - MIN(until, now));
    take_signals(tracer, interrupts, until == NEVER ? nullptr : &timeout);

    uint64_t received = tracer->link->received ? atomic_exchange(&tracer->link->received, 0) : 0;
    if (received)
        take_signals(tracer, interrupts, NO_WAIT);
    for (int number = 1; received && number < NSIG; number++)
        if (received & signal_bit(number))
            pass_on(tracer, interrupts, number);
    if (tracer->link->front && getppid() != tracer->link->front)
        end_trace_by(interrupts, SIGKILL, now);
}
