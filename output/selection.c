#include "output/selection.h"

#include "base/alloc.h"

#include <stdlib.h>

struct selector {
    struct sink sink;
    struct sink *next;
    const struct selection *selection;
    struct target_matcher matcher;
    bool needs_outcome;
    uint64_t calls_left;
};

static bool needs_outcome(const struct selection *selection) {
    return selection->hidden_statuses || selection->by_errno || selection->least_duration;
}

bool selection_drops_calls(const struct selection *selection) {
    return needs_outcome(selection) || targets_restrict(&selection->targets);
}

static enum call_status status_of(const struct call *call) {
    if (call->outcome == CALL_RETURNED)
        return call_errno(call) ? STATUS_FAILED : STATUS_SUCCESSFUL;
    return call->outcome == CALL_DETACHED ? STATUS_DETACHED : STATUS_UNFINISHED;
}

static bool accepts_outcome(const struct selection *selection, const struct call *call) {
    int number = call_errno(call);
    if (selection->by_errno && !(number && number_set_has(&selection->errnos, number)))
        return false;
    return !(selection->hidden_statuses & status_of(call)) &&
           call->duration >= selection->least_duration;
}

static void select_call(struct selector *selector, const struct event *event) {
    if (!selector->calls_left || !accepts_outcome(selector->selection, event->call) ||
        !target_matcher_accepts(&selector->matcher, event->call))
        return;
    selector->calls_left--;
    if (!selector->needs_outcome || !event->call->announced) {
        sink_send(selector->next, event);
        return;
    }
    struct call whole = *event->call;
    whole.announced = false;
    struct event changed = *event;
    changed.call = &whole;
    sink_send(selector->next, &changed);
}

static void selector_consume(struct sink *sink, const struct event *event) {
    struct selector *selector = CONTAINER_OF(sink, struct selector, sink);
    switch (event->kind) {
    case EVENT_CALL:
        select_call(selector, event);
        return;
    case EVENT_CALL_ENTRY:
        if (selector->needs_outcome || !selector->calls_left ||
            !target_matcher_accepts(&selector->matcher, event->call))
            return;
        break;
    case EVENT_SIGNAL:
    case EVENT_GROUP_STOP:
        if (number_set_has(&selector->selection->hidden_signals, event->signal.number))
            return;
        break;
    default:
        break;
    }
    sink_send(selector->next, event);
}

static bool selector_flush(struct sink *sink) {
    struct selector *selector = CONTAINER_OF(sink, struct selector, sink);
    return sink_flush(selector->next) && selector->calls_left;
}

static bool selector_close(struct sink *sink) {
    struct selector *selector = CONTAINER_OF(sink, struct selector, sink);
    struct sink *next = selector->next;
    target_matcher_free(&selector->matcher);
    free(selector);
    return next->close(next);
}

struct sink *selection_open(const struct selection *selection, struct sink *next) {
    const struct number_set *signals = &selection->hidden_signals;
    bool drops_signals = signals->inverted || signals->listed.count;
    if (!selection_drops_calls(selection) && !drops_signals && !selection->call_limit)
        return next;
    struct selector *selector = NEW(struct selector);
    *selector = (struct selector){
        .sink = {selector_consume, selector_flush, selector_close},
        .next = next,
        .selection = selection,
        .matcher.targets = &selection->targets,
        .needs_outcome = needs_outcome(selection),
        .calls_left = selection->call_limit ? selection->call_limit : UINT64_MAX,
    };
    return &selector->sink;
}
