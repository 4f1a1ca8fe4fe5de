#include "tracer/loop.h"

#include "base/clock.h"
#include "tracer/interrupts.h"
#include "tracer/observe.h"
#include "tracer/patch/lookahead.h"
#include "tracer/patch/rings.h"
#include "tracer/patch/slots.h"
#include "tracer/report.h"
#include "tracer/restart.h"
#include "tracer/stops.h"
#include "tracer/threads.h"
#include "tracer/wait.h"

#include <sys/ptrace.h>
#include <unistd.h>

constexpr uint64_t FLUSH_DELAY = 20 * NS_PER_MS;
constexpr uint64_t LOOKAHEAD_DELAY = 500 * NS_PER_US; // after the latest stop
constexpr uint64_t SIGNAL_CHECK_INTERVAL = 2 * NS_PER_MS;
constexpr uint64_t DAEMON_NOTICE_DELAY = 500 * NS_PER_MS;
// A thread in vfork or an uninterruptible call cannot be detached; our exit lets go of it.
constexpr uint64_t DETACH_PATIENCE = 300 * NS_PER_MS;

// When each piece of work is next due.
struct schedule {
    uint64_t drain, lookahead, signals, sample, daemon_notice, detach_end;
    bool just_resumed;
    struct interrupts interrupts;
};

static void run_thread_timers(struct tracer *tracer, uint64_t now) {
    rings_drain(tracer); // a wait that has ended must not be interrupted
    tracer->next_timer = NEVER;
    struct thread *thread;
    struct thread *next;
    HASH_ITER(hh, tracer->threads, thread, next) {
        restart_check_deadline(thread, now);
        if (thread->held_until > now && tracer->state == RUN_TRACING)
            tracer_wake_by(tracer, thread->held_until);
        else if (thread->held_until)
            thread_resume(thread, 0);
    }
}

static void stop_reporting(struct tracer *tracer) {
    FOR_EACH_THREAD(tracer, thread) {
        if (!thread->space)
            continue;
        struct event event = {
            .kind = EVENT_TASK_END, .task = &thread->task, .task_end.reason = TASK_DETACHED};
        report(tracer, &event);
        if (thread->descriptors)
            descriptors_free(thread->descriptors);
        thread->descriptors = nullptr;
    }
    tracer->state = RUN_SERVING;
    watch_silence(tracer->watch);
}

static void end_early(struct tracer *tracer, struct schedule *schedule) {
    rings_drain(tracer);
    tracer->end.interrupted = true;
    FOR_EACH_THREAD(tracer, thread)
        call_abandon(thread, CALL_DETACHED);
    if (tracer->engine == ENGINE_PTRACE) {
        tracer->state = RUN_DETACHING;
        schedule->detach_end = monotonic_ns() + DETACH_PATIENCE;
        FOR_EACH_THREAD(tracer, thread)
            ptrace(PTRACE_INTERRUPT, thread->task.tid, nullptr, nullptr);
    } else {
        stop_reporting(tracer);
    }
    run_thread_timers(tracer, monotonic_ns());
}

static void run_due_work(struct tracer *tracer, struct schedule *schedule, uint64_t now) {
    if (now >= schedule->drain && tracer->fast.recording_count) {
        rings_drain(tracer);
        slots_note_output(tracer);
        schedule->drain = now + rings_pace(tracer);
    }
    if (now >= schedule->lookahead && lookahead_is_wanted(tracer))
        lookahead_step(tracer);
    if (now >= tracer->next_timer)
        run_thread_timers(tracer, now);
    if (now >= schedule->sample) {
        rings_drain(tracer);
        observe_tasks(tracer);
        schedule->sample = MAX(schedule->sample + tracer->config->sample_interval, now);
    }
    if (tracer->unflushed_since && now >= tracer->unflushed_since + FLUSH_DELAY)
        report_flush(tracer);
    if (!schedule->daemon_notice && tracer->command_ended)
        schedule->daemon_notice = now + DAEMON_NOTICE_DELAY;
    if (schedule->daemon_notice && now >= schedule->daemon_notice) {
        schedule->daemon_notice = NEVER;
        if (tracer->threads && tracer->config->explain && tracer->state == RUN_TRACING &&
            !tracer->config->attach_count && isatty(STDERR_FILENO))
            observe_daemons(tracer);
    }
}

static bool is_interrupted(const struct schedule *schedule, uint64_t now) {
    return schedule->interrupts.signal && now >= schedule->interrupts.deadline;
}

static uint64_t next_due(const struct tracer *tracer, const struct schedule *schedule,
                         uint64_t now) {
    uint64_t due = MIN(tracer->next_timer, schedule->sample);
    if (tracer->fast.recording_count)
        due = MIN(due, schedule->drain);
    if (lookahead_is_wanted(tracer))
        due = MIN(due, schedule->lookahead);
    if (tracer->unflushed_since)
        due = MIN(due, tracer->unflushed_since + FLUSH_DELAY);
    if (schedule->daemon_notice)
        due = MIN(due, schedule->daemon_notice);
    if (schedule->interrupts.signal && !is_interrupted(schedule, now))
        due = MIN(due, schedule->interrupts.deadline);
    return tracer->state == RUN_DETACHING && tracer->threads ? MIN(due, schedule->detach_end) : due;
}

static void kill_everything(const struct tracer *tracer) {
    FOR_EACH_THREAD(tracer, thread)
        kill(thread->task.tid, SIGKILL);
}

// Handles what is ready, or sleeps until something may be.
static void turn(struct tracer *tracer, struct schedule *schedule) {
    bool busy = schedule->just_resumed ? wait_poll(tracer) : wait_collect(tracer);
    for (struct thread *thread; !tracer->must_end && (thread = wait_next(tracer));) {
        stop_handle(thread);
        if (tracer->must_kill)
            kill_everything(tracer);
    }
    schedule->just_resumed = busy;
    // Stops show that the program is active, so the rings may be about to fill.
    if (tracer->fast.most_drained > RING_SIZE / 2)
        schedule->drain = 0;
    uint64_t now = monotonic_ns();
    if (busy)
        schedule->lookahead = now + LOOKAHEAD_DELAY;
    run_due_work(tracer, schedule, now);
    if (tracer->no_children || tracer->must_end || (busy && now < schedule->signals))
        return;
    interrupts_wait(tracer, &schedule->interrupts, busy ? 0 : next_due(tracer, schedule, now));
    schedule->signals = now + SIGNAL_CHECK_INTERVAL;
}

int loop_trace(struct tracer *tracer) {
    uint64_t interval = tracer->config->sample_interval;
    // A process that is already running has used CPU time, which its first sample sets aside.
    uint64_t first_sample = tracer->run.start + (tracer->config->attach_count ? 0 : interval);
    struct schedule schedule = {.sample = interval ? first_sample : NEVER, .just_resumed = true};
    for (;;) {
        turn(tracer, &schedule);
        uint64_t now = monotonic_ns();
        bool interrupted = is_interrupted(&schedule, now);
        if (tracer->state == RUN_TRACING && tracer->threads && (interrupted || tracer->must_end))
            end_early(tracer, &schedule);
        tracer->must_end = false;
        // Threads can vanish without a status when another one calls exec.
        if ((tracer->no_children && !tracer->queue) ||
            (tracer->state == RUN_DETACHING && now >= schedule.detach_end && interrupted))
            threads_free(tracer);
        if (tracer->state == RUN_DETACHING && now >= schedule.detach_end)
            schedule.detach_end = now + DETACH_PATIENCE;
        bool tasks_done = !tracer->threads || tracer->state == RUN_SERVING;
        bool command_done = !tracer->command || tracer->command_ended || tracer->no_children;
        if (tasks_done && (command_done || interrupted))
            return tracer->end.interrupted || !command_done ? schedule.interrupts.signal : 0;
    }
}

void loop_serve(struct tracer *tracer) {
    struct schedule schedule = {.sample = NEVER};
    while (tracer->threads && !(tracer->no_children && !tracer->queue)) {
        turn(tracer, &schedule);
        tracer->must_end = false;
    }
}
