#include "output/fanout.h"

#include "base/alloc.h"

#include <stdlib.h>

struct fanout {
    struct sink sink;
    size_t count;
    struct sink *sinks[];
};

static void fanout_consume(struct sink *sink, const struct event *event) {
    struct fanout *fanout = CONTAINER_OF(sink, struct fanout, sink);
    for (size_t i = 0; i < fanout->count; i++)
        sink_send(fanout->sinks[i], event);
}

static bool fanout_flush(struct sink *sink) {
    struct fanout *fanout = CONTAINER_OF(sink, struct fanout, sink);
    bool go_on = true;
    for (size_t i = 0; i < fanout->count; i++)
        go_on &= sink_flush(fanout->sinks[i]);
    return go_on;
}

static bool fanout_close(struct sink *sink) {
    struct fanout *fanout = CONTAINER_OF(sink, struct fanout, sink);
    bool succeeded = true;
    for (size_t i = 0; i < fanout->count; i++)
        succeeded &= fanout->sinks[i]->close(fanout->sinks[i]);
    free(fanout);
    return succeeded;
}

struct sink *fanout_open(struct sink *const *sinks, size_t count) {
    if (count == 1)
        return sinks[0];
    struct fanout *fanout = xcalloc(1, sizeof *fanout + count * sizeof(struct sink *));
    fanout->sink = (struct sink){fanout_consume, fanout_flush, fanout_close};
    fanout->count = count;
    for (size_t i = 0; i < count; i++)
        fanout->sinks[i] = sinks[i];
    return &fanout->sink;
}

static void bypass_consume(struct sink *sink, const struct event *event) {
    bool is_call = event->kind == EVENT_CALL || event->kind == EVENT_CALL_ENTRY;
    if (LIKELY(is_call && event->call->abi == ABI_64)) {
        sink_send(CONTAINER_OF(sink, struct fanout, sink)->sinks[1], event);
        return;
    }
    if (is_call)
        sink->consume = fanout_consume;
    fanout_consume(sink, event);
}

struct sink *fanout_open_bypassing(struct sink *bystander, struct sink *next) {
    struct sink *sink = fanout_open((struct sink *[]){bystander, next}, 2);
    sink->consume = bypass_consume;
    return sink;
}
