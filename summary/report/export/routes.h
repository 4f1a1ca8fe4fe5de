// What calls cost, by their route: the thread's name, the functions on the stack, and the syscall.
//
// Set `labels` and zero the rest to start. Memory grows with routes, and not with calls.
#pragma once

#include "summary/labels.h"
#include "summary/report/export/export.h"

struct cost {
    uint64_t calls, errors, time, bytes;
    uint64_t work_time; // the part of `time` that is not waiting or sleeping; only html knows it
};

void cost_add(struct cost *into, const struct cost *more);
uint64_t cost_weight(const struct cost *cost, enum weight weight);

enum function_kind : uint32_t { FUNCTION_TASK, FUNCTION_CODE, FUNCTION_SYSCALL, FUNCTION_NAMELESS };

// The names are for routes_text; an unknown object or file is "".
struct function {
    enum function_kind kind;
    uint32_t name, object, file;
};

struct step {
    uint32_t function;
    uint32_t line; // from which it makes the next step; 0 if unknown
};

struct route {
    struct step *steps; // outermost first; at least two
    size_t length;
    struct cost cost;
};

struct routes {
    struct labels *labels;
    struct interner keys, texts, functions;
    struct route *items;
    uint32_t count;
    DENSE_ARRAY(struct step *) by_location; // a step for each of its frames
};

void routes_add(struct routes *routes, const struct call *call, const struct cost *cost);
struct cost routes_total(const struct routes *routes);
// Functions are numbered from 0 to `functions.count`.
struct function routes_function(const struct routes *routes, uint32_t id);
void routes_free(struct routes *routes);

static inline const char *routes_text(const struct routes *routes, uint32_t id) {
    return interned(&routes->texts, id);
}
