// The profile's sink: sorts each call's time into an activity.
#include "base/alloc.h"
#include "summary/profile/state.h"

#include <stdlib.h>

// The time of a poll goes to a socket or pipe that is used within this many calls.
enum { POLL_PATIENCE = 8 };

// A poll that took less has not slept.
static const uint64_t SHORTEST_SLEEP = 20 * NS_PER_US;

static enum activity activity_of_syscall(const struct call *call) {
    switch (call->syscall->id) {
    case SYSCALL_futex:
    case SYSCALL_futex_time64:
    case SYSCALL_futex_wait:
    case SYSCALL_futex_waitv:
    case SYSCALL_wait4:
    case SYSCALL_waitid:
    case SYSCALL_waitpid:
    case SYSCALL_vfork:
    case SYSCALL_rt_sigsuspend: // how shells wait
    case SYSCALL_semop:
    case SYSCALL_semtimedop:
    case SYSCALL_msgrcv:
    case SYSCALL_mq_timedreceive:
    case SYSCALL_flock:
        return ACTIVITY_WAITING;
    case SYSCALL_nanosleep:
    case SYSCALL_clock_nanosleep:
    case SYSCALL_clock_nanosleep_time64:
    case SYSCALL_pause:
    case SYSCALL_rt_sigtimedwait:
    case SYSCALL_restart_syscall:
    case SYSCALL_io_uring_enter:
        return ACTIVITY_SLEEPING;
    case SYSCALL_io_getevents:
    case SYSCALL_io_pgetevents:
    case SYSCALL_io_submit:
        return ACTIVITY_FILES;
    default:
        if (call_polls(call) && call->duration >= SHORTEST_SLEEP)
            return ACTIVITY_SLEEPING;
        return call_syncs(call) ? ACTIVITY_SYNCING : ACTIVITY_OTHER_CALLS;
    }
}

static enum activity activity_of(const struct profiler *profiler, const struct seen_call *seen) {
    const struct call *call = seen->call;
    const struct subject *subject = &seen->subject;
    bool transfers = call->syscall->transfer.shape != TRANSFER_NONE;
    enum activity activity = transfers ? ACTIVITY_OTHER_CALLS : activity_of_syscall(call);
    if (activity != ACTIVITY_OTHER_CALLS || !subject->file ||
        (call->syscall->classes & CLASS_PROCESS))
        return activity;
    switch (subject->kind) {
    case FILE_SOCKET:
        return ACTIVITY_NETWORK;
    case FILE_PIPE:
        return ACTIVITY_PIPES;
    case FILE_OTHER:
        return call->syscall->transfer.reads ? ACTIVITY_SLEEPING : ACTIVITY_OTHER_CALLS;
    default:
        if (subject->is_terminal)
            return ACTIVITY_PIPES;
        return call->syscall->transfer.writes &&
                       habits_file_is_synchronous(&profiler->habits, subject->file)
                   ? ACTIVITY_SYNCING
                   : ACTIVITY_FILES;
    }
}

static void charge_polls(struct thread_times *thread, const struct call *call,
                         enum activity activity) {
    if (call_polls(call) && activity == ACTIVITY_SLEEPING) {
        thread->polled += call->duration;
        thread->poll_patience = call->result > 0 ? POLL_PATIENCE : 0;
    } else if (thread->poll_patience) {
        bool awaited = activity == ACTIVITY_NETWORK || activity == ACTIVITY_PIPES;
        if (awaited) {
            thread->by_activity[ACTIVITY_SLEEPING] -= thread->polled;
            thread->by_activity[activity] += thread->polled;
        }
        thread->poll_patience = awaited ? 0 : thread->poll_patience - 1;
        thread->polled = thread->poll_patience ? thread->polled : 0;
    } else if (activity != ACTIVITY_OTHER_CALLS) {
        thread->polled = 0;
    }
}

static void add_call(struct profiler *profiler, const struct call *call, bool counted) {
    struct labels *labels = &profiler->labels;
    struct seen_call seen = {
        .call = call,
        .subject = label_subject(labels, call),
        .syscall = label_syscall(labels, call),
        .line = label_call_site(labels, call, SITE_LINE),
        .parties = parties_of(labels, call->task),
        .amount = {1, call_errno(call) != 0, call->duration, call_bytes(call)},
    };
    enum activity activity = profiler->last_activity = activity_of(profiler, &seen);
    // What never came was not holding the program up.
    if (call->outcome != CALL_RETURNED && activity_waits(activity))
        activity = ACTIVITY_WAITING;

    struct thread_times *thread = &profiler->threads.items[seen.parties.thread];
    thread->in_calls += call->duration;
    thread->by_activity[activity] += call->duration;
    charge_polls(thread, call, activity);
    if (activity_waits(activity) && call->duration >= thread->longest_wait) {
        thread->longest_wait = call->duration;
        thread->waited_in = seen.syscall;
    }
    if (!counted)
        return;
    profiler->calls++;
    profiler->uses_io_uring |=
        call->syscall->id == SYSCALL_io_uring_enter ||
        (call->syscall->id == SYSCALL_io_uring_setup && call_succeeded(call));
    struct cell_key key = {activity, seen.syscall, seen.line, seen.subject.file,
                           activity_waits(activity) ? seen.parties.thread : 0};
    amount_add(&cell_at(&profiler->operations, &key)->amount, &seen.amount);
    if (call->outcome == CALL_RETURNED)
        habits_see(&profiler->habits, &seen);
}

static void add_sample(struct profiler *profiler, const struct event *event) {
    const struct task_sample *sample = &event->sample;
    struct thread_times *thread =
        &profiler->threads.items[parties_of(&profiler->labels, event->task).thread];
    if (thread->sampled || (event->task->creator && profiler->first_tick)) {
        profiler->sampled_user += sample->user_ns - MIN(sample->user_ns, thread->user);
        profiler->sampled_system += sample->system_ns - MIN(sample->system_ns, thread->system);
    }
    thread->sampled = true;
    thread->user = sample->user_ns;
    thread->system = sample->system_ns;
}

static void end_task(struct profiler *profiler, struct task_parties parties, uint64_t time) {
    struct thread_times *thread = &profiler->threads.items[parties.thread];
    thread->lifetime = time - MIN(time, thread->start);
    const struct labels *labels = &profiler->labels;
    for (size_t slot = 0; slot < labels->by_slot.count; slot++)
        if (labels->by_slot.items[slot].alive &&
            labels->by_slot.items[slot].process == parties.process)
            return;
    habits_end_process(&profiler->habits, parties.process);
}

static void end_run(struct profiler *profiler, const struct event *event) {
    for (size_t slot = 0; slot < profiler->labels.by_slot.count; slot++) {
        struct task_parties *parties = &profiler->labels.by_slot.items[slot];
        if (parties->alive) {
            parties->alive = false;
            end_task(profiler, *parties, event->time);
        }
    }
    profile_conclude(profiler, event);
    findings_draw(&profiler->profile, &profiler->habits, !profiler->filtered);
}

static void profiler_consume(struct sink *sink, const struct event *event) {
    struct profiler *profiler = CONTAINER_OF(sink, struct profiler, sink);
    bool counted = counting_takes(&profiler->counting, event);
    if (event->kind == EVENT_CALL) {
        add_call(profiler, event->call, counted);
        return;
    }
    labels_follow(&profiler->labels, event);
    if (event->kind == EVENT_RUN_START) {
        profiler->start = event->run->start;
    } else if (event->kind == EVENT_TASK_START) {
        uint32_t thread = parties_of(&profiler->labels, event->task).thread;
        DENSE_AT(profiler->threads, thread)->start = MAX(event->time, profiler->start);
        habits_start_task(&profiler->habits, event->task);
    } else if (event->kind == EVENT_TASK_END) {
        end_task(profiler, parties_of(&profiler->labels, event->task), event->time);
    } else if (event->kind == EVENT_TASK_SAMPLE) {
        add_sample(profiler, event);
    } else if (event->kind == EVENT_TICK) {
        profiler->first_tick = profiler->first_tick ? profiler->first_tick : event->time;
        profiler->last_tick = event->time;
    } else if (event->kind == EVENT_RUN_END) {
        end_run(profiler, event);
    }
}

static bool profiler_close(struct sink *sink) {
    struct profiler *profiler = CONTAINER_OF(sink, struct profiler, sink);
    struct profile *profile = &profiler->profile;
    for (size_t i = 0; i < profile->finding_count; i++)
        free(profile->findings[i].evidence);
    free(profile->findings);
    free(profile->operations);
    interner_free(&profile->left_out);
    free(profile->idle);
    free(profile->verdict);
    habits_free(&profiler->habits);
    cells_free(&profiler->operations);
    free(profiler->threads.items);
    labels_free(&profiler->labels);
    free(profiler);
    return true;
}

struct sink *profile_open(bool filtered) {
    struct profiler *profiler = NEW(struct profiler);
    profiler->sink = (struct sink){.consume = profiler_consume, .close = profiler_close};
    profiler->filtered = filtered;
    profiler->habits.labels = &profiler->labels;
    return &profiler->sink;
}

const struct profile *profile_of(struct sink *sink) {
    return &CONTAINER_OF(sink, struct profiler, sink)->profile;
}

enum activity profile_latest_activity(struct sink *sink) {
    return CONTAINER_OF(sink, struct profiler, sink)->last_activity;
}
