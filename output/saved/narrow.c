#include "output/saved/narrow.h"

static bool is_full(const struct narrowing *narrowing) {
    return narrowing->call_limit && narrowing->calls == narrowing->call_limit;
}

static bool is_chosen(const struct narrowing *narrowing, const struct call *call) {
    return syscall_set_has(&narrowing->scope.calls, call->abi, call->number) && !is_full(narrowing);
}

static const struct call *narrowed(const struct narrowing *narrowing, const struct call *call,
                                   struct call *copy) {
    if (narrowing->detail.stacks || !call->stack)
        return call;
    *copy = *call;
    copy->stack = nullptr;
    return copy;
}

// False drops the event.
static bool narrow(struct narrowing *narrowing, struct event *event, struct call *copy) {
    switch (event->kind) {
    case EVENT_CALL:
    case EVENT_CALL_ENTRY:
        if (!is_chosen(narrowing, event->call))
            return false;
        narrowing->calls += event->kind == EVENT_CALL;
        event->call = narrowed(narrowing, event->call, copy);
        return true;
    case EVENT_RUN_START:
        narrowing->run = *event->run;
        narrowing->run.detail = narrowing->detail;
        event->run = &narrowing->run;
        return true;
    case EVENT_LOCATION:
    case EVENT_STACK:
        return narrowing->detail.stacks;
    case EVENT_SIGNAL:
    case EVENT_GROUP_STOP:
        event->signal.stack = narrowing->detail.stacks ? event->signal.stack : nullptr;
        return !is_full(narrowing);
    case EVENT_TASK_END:
        if (is_full(narrowing) || (event->task_end.reason == TASK_SUPERSEDED && !narrowing->follow))
            event->task_end = (struct task_end){.reason = TASK_DETACHED};
        return true;
    case EVENT_TASK_SAMPLE: {
        const struct call *call = event->sample.call;
        event->sample.call =
            call && is_chosen(narrowing, call) ? narrowed(narrowing, call, copy) : nullptr;
        return true;
    }
    case EVENT_TICK:
        return narrowing->scope.sample_interval;
    default:
        return true;
    }
}

static void narrowing_consume(struct sink *sink, const struct event *event) {
    struct narrowing *narrowing = CONTAINER_OF(sink, struct narrowing, sink);
    if (!narrowing->follow && event->task && event->task->creator)
        return;
    struct event changed = *event;
    struct call copy;
    if (narrow(narrowing, &changed, &copy))
        sink_send(narrowing->next, &changed);
}

static bool narrowing_flush(struct sink *sink) {
    struct narrowing *narrowing = CONTAINER_OF(sink, struct narrowing, sink);
    return sink_flush(narrowing->next) && !is_full(narrowing);
}

struct sink *narrowing_start(struct narrowing *narrowing) {
    narrowing->sink = (struct sink){.consume = narrowing_consume, .flush = narrowing_flush};
    return &narrowing->sink;
}
