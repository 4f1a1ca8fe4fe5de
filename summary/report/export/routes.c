#include "summary/report/export/routes.h"

#include "base/alloc.h"
#include "summary/caller.h"

#include <stdlib.h>

void cost_add(struct cost *into, const struct cost *more) {
    into->calls += more->calls;
    into->errors += more->errors;
    into->time += more->time;
    into->bytes += more->bytes;
    into->work_time += more->work_time;
}

uint64_t cost_weight(const struct cost *cost, enum weight weight) {
    return weight == WEIGHT_TIME ? cost->time : weight == WEIGHT_CALLS ? cost->calls : cost->bytes;
}

static uint32_t text_id(struct routes *routes, const char *text) {
    return text ? intern(&routes->texts, text, strlen(text)) : intern(&routes->texts, "", 0);
}

static uint32_t function_id(struct routes *routes, enum function_kind kind, const char *name,
                            const char *object, const char *file) {
    struct function function = {.kind = kind, .name = text_id(routes, *name ? name : "[unnamed]")};
    function.object = text_id(routes, object);
    function.file = text_id(routes, file);
    return intern(&routes->functions, &function, sizeof function);
}

struct function routes_function(const struct routes *routes, uint32_t id) {
    struct function function;
    memcpy(&function, interned(&routes->functions, id), sizeof function);
    return function;
}

static const struct step *steps_at(struct routes *routes, const struct location *location) {
    struct step **steps = DENSE_AT(routes->by_location, location->id);
    if (*steps)
        return *steps;
    *steps = xcalloc(location->frame_count, sizeof **steps);
    for (uint32_t i = 0; i < location->frame_count; i++) {
        const struct source_frame *frame = &location->frames[i];
        AUTO_BUFFER struct buffer name = {};
        caller_append_function(&name, (struct caller){location, frame, false});
        (*steps)[i] =
            (struct step){function_id(routes, frame->function ? FUNCTION_CODE : FUNCTION_NAMELESS,
                                      buffer_text(&name), location->object, frame->file),
                          frame->line};
    }
    return *steps;
}

static void append_plain_step(struct routes *routes, struct route *route, enum function_kind kind,
                              const char *name) {
    APPEND(route->steps, route->length,
           (struct step){.function = function_id(routes, kind, name, nullptr, nullptr)});
}

static struct route trace_route(struct routes *routes, const struct call *call, label syscall) {
    struct route route = {};
    const struct stack *stack = call->stack;
    append_plain_step(routes, &route, FUNCTION_TASK, call->task->name);
    // The stack of the exec that starts the command is trapline's own, and has a label instead.
    label site = label_call_site(routes->labels, call, SITE_LIBRARY);
    if (site != label_site(routes->labels, stack, SITE_LIBRARY)) {
        append_plain_step(routes, &route, FUNCTION_CODE, label_text(routes->labels, site));
        stack = nullptr;
    }
    if (stack && stack->truncated)
        append_plain_step(routes, &route, FUNCTION_CODE, "[truncated]");
    for (uint32_t depth = stack ? stack->depth : 0; depth--;) {
        const struct step *steps = steps_at(routes, stack->locations[depth]);
        for (uint32_t frame = stack->locations[depth]->frame_count; frame--;)
            APPEND(route.steps, route.length, steps[frame]);
    }
    append_plain_step(routes, &route, FUNCTION_SYSCALL, label_text(routes->labels, syscall));
    return route;
}

void routes_add(struct routes *routes, const struct call *call, const struct cost *cost) {
    struct {
        char task[TASK_NAME_SIZE];
        uint32_t stack;
        label syscall;
    } key = {.stack = call->stack ? call->stack->id + 1 : 0,
             .syscall = label_syscall(routes->labels, call)};
    memcpy(key.task, call->task->name, strnlen(call->task->name, sizeof key.task));
    uint32_t id = intern(&routes->keys, &key, sizeof key);
    if (UNLIKELY(id == routes->count))
        APPEND(routes->items, routes->count, trace_route(routes, call, key.syscall));
    cost_add(&routes->items[id].cost, cost);
}

struct cost routes_total(const struct routes *routes) {
    struct cost total = {};
    for (uint32_t i = 0; i < routes->count; i++)
        cost_add(&total, &routes->items[i].cost);
    return total;
}

void routes_free(struct routes *routes) {
    for (uint32_t i = 0; i < routes->count; i++)
        free(routes->items[i].steps);
    free(routes->items);
    for (size_t i = 0; i < routes->by_location.count; i++)
        free(routes->by_location.items[i]);
    free((void *)routes->by_location.items);
    interner_free(&routes->keys);
    interner_free(&routes->texts);
    interner_free(&routes->functions);
}
