#include "sweep/watchdog.h"

#include "summary/call_kinds.h"

#include <unistd.h>

constexpr uint64_t LEAST_PATIENCE = 2 * NS_PER_S;
constexpr uint64_t LEFTOVER_PATIENCE = 1 * NS_PER_S;
constexpr uint64_t FLOOD_BYTES = UINT64_C(256) << 20;
enum { STALL_FACTOR = 5, SLEEP_FACTOR = 5, RETRIES_ALLOWED = 10, RETRIES_ENDLESS = 10000 };

static const enum syscall_id sleeps[] = {
    SYSCALL_nanosleep, SYSCALL_clock_nanosleep, SYSCALL_clock_nanosleep_time64,
    SYSCALL_select,    SYSCALL_pselect6,        SYSCALL_poll,
    SYSCALL_ppoll,     SYSCALL_epoll_wait,      SYSCALL_epoll_pwait};

void watchdog_add_calls(struct syscall_set *calls) {
    for (size_t i = 0; i < COUNT_OF(sleeps); i++)
        syscall_set_add(calls, sleeps[i]);
}

static bool is_sleep(const struct call *call) {
    switch (call->syscall->id) {
    case SYSCALL_nanosleep:
    case SYSCALL_clock_nanosleep:
    case SYSCALL_clock_nanosleep_time64:
        return true;
    case SYSCALL_select:
    case SYSCALL_pselect6:
        return call->args[4];
    case SYSCALL_ppoll:
        return call->args[2];
    case SYSCALL_poll:
        return (int)call->args[2] > 0;
    case SYSCALL_epoll_wait:
    case SYSCALL_epoll_pwait:
        return (int)call->args[3] > 0;
    default:
        return false;
    }
}

// Work counts as progress only up to a few times what the clean run needed, and complaints never.
static bool is_progress(struct watchdog *watchdog, const struct call *call, bool faulted) {
    const struct workload *clean = watchdog->clean;
    const struct transfer *transfer = &call->syscall->transfer;
    if (faulted && !call_succeeded(call))
        return ++watchdog->faults <= watchdog->expected_faults + RETRIES_ALLOWED;
    if (!call_succeeded(call) || is_sleep(call) || call_polls(call))
        return false;
    if (transfer->shape == TRANSFER_NONE)
        return ++watchdog->work.calls <= (clean ? 2 * clean->calls + 100 : UINT64_MAX);
    watchdog->work.bytes += (uint64_t)call->result;
    if (!call->result || (transfer->writes && call->args[transfer->target_arg] == STDERR_FILENO))
        return false;
    return !clean || watchdog->work.bytes <= 4 * clean->bytes + 65536;
}

static enum alarm note_call(struct watchdog *watchdog, const struct call *call, bool faulted) {
    watchdog->progressed |= is_progress(watchdog, call, faulted);
    if (!watchdog->clean)
        return ALARM_NONE;
    if (watchdog->faults >
        4 * watchdog->expected_faults + watchdog->clean->bytes / 16 + RETRIES_ENDLESS)
        return ALARM_RETRYING;
    return watchdog->work.bytes > 16 * watchdog->clean->bytes + FLOOD_BYTES ? ALARM_FLOODING
                                                                            : ALARM_NONE;
}

static void note_sample(struct watchdog *watchdog, const struct event *event) {
    uint64_t *cpu = DENSE_AT(watchdog->cpu, event->task->slot);
    uint64_t total = event->sample.user_ns + event->sample.system_ns;
    watchdog->tick_cpu += total - MIN(total, *cpu);
    *cpu = total;
    watchdog->tick_sleeps |= event->sample.call && is_sleep(event->sample.call);
}

// A busy task is charged its CPU time, which a loaded machine does not stretch. One that waits for
// a timer may be backing off, and is given longer.
static uint64_t stall_in_tick(const struct watchdog *watchdog, uint64_t elapsed) {
    elapsed = MIN(elapsed, 4 * WATCHDOG_INTERVAL);
    if (!watchdog->tick_cpu && (!watchdog->tick_sleeps || watchdog->command_ended))
        return elapsed;
    return MIN(elapsed, MAX(watchdog->tick_cpu, elapsed / SLEEP_FACTOR));
}

static enum alarm note_tick(struct watchdog *watchdog, uint64_t now) {
    uint64_t stalled = stall_in_tick(watchdog, now - watchdog->last_tick);
    watchdog->stall = watchdog->progressed ? 0 : watchdog->stall + stalled;
    watchdog->last_tick = now;
    watchdog->progressed = watchdog->tick_sleeps = false;
    watchdog->tick_cpu = 0;
    if (now - watchdog->start > watchdog->time_limit)
        return ALARM_OVERDUE;
    if (watchdog->command_ended)
        return watchdog->stall > LEFTOVER_PATIENCE ? ALARM_LEFTOVERS : ALARM_NONE;
    watchdog->work.longest_stall = MAX(watchdog->work.longest_stall, watchdog->stall);
    const struct workload *clean = watchdog->clean;
    bool stuck = clean && watchdog->stall > LEAST_PATIENCE + STALL_FACTOR * clean->longest_stall;
    return stuck ? ALARM_STALLED : ALARM_NONE;
}

enum alarm watchdog_note(struct watchdog *watchdog, const struct event *event, bool faulted) {
    switch (event->kind) {
    case EVENT_RUN_START:
        watchdog->start = watchdog->last_tick = event->time;
        break;
    case EVENT_CALL:
        return note_call(watchdog, event->call, faulted);
    case EVENT_TASK_SAMPLE:
        note_sample(watchdog, event);
        break;
    case EVENT_TICK:
        return note_tick(watchdog, event->time);
    case EVENT_RUN_END:
        watchdog->work.duration = event->time - watchdog->start;
        break;
    default:
        break;
    }
    return ALARM_NONE;
}
