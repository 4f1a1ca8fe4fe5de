// Which calls the tracer must hear of, and why. The filter and the recorder's routes both follow
// from this one table.
#pragma once

#include "tracer/descriptors/descriptors.h"
#include "tracer/tracer.h"

// The tracer must be there when `(args[arg] & mask) == value`.
struct stop_rule {
    enum syscall_id id;
    uint8_t needed_for; // enum stop_need bits, all of which must apply
    uint8_t arg;
    uint32_t mask, value;
};

struct call_watch {
    bool reported;
    bool injected;
    bool tracked;    // reported or not, the tracer needs the call and its result
    bool ordered;    // it may write to the trace's own file
    bool timed_wait; // an ignored signal would make it fail with EINTR
    bool protects;   // it may make patched code writable
    bool unrecordable;
    enum descriptor_watch descriptors;
};

struct watch {
    // The last entry of each ABI stands for every number past the limit.
    struct call_watch calls[ABI_COUNT][SYSCALL_NUMBER_LIMIT + 1];
    const struct stop_rule **rules;
    size_t rule_count;
    bool sees_masks; // every call that changes a signal mask or action is tracked
    // The file whose writes keep their order with the trace.
    uint64_t trace_device, trace_inode;
    bool trace_is_terminal;
};

struct watch *watch_new(const struct tracer_config *config, enum engine engine,
                        bool inherited_filter);
void watch_free(struct watch *watch);

// From now on nothing is reported or injected into. The same calls still stop.
void watch_silence(struct watch *watch);

static inline const struct call_watch *watch_lookup(const struct watch *watch, enum abi abi,
                                                    uint64_t number) {
    return &watch->calls[abi][MIN(number, SYSCALL_NUMBER_LIMIT)];
}

// Whether the call stops whatever its arguments, unless the recorder takes it.
static inline bool always_stops(const struct call_watch *call) {
    return call->tracked || call->ordered;
}

bool watch_has_rule(const struct watch *watch, enum syscall_id id);
bool watch_rule_matches(const struct watch *watch, const struct call *call);
