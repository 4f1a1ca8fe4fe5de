// Applies injection rules to the calls of one run.
#pragma once

#include "inject/rule.h"
#include "syscalls/targets.h"

struct inject_plan {
    struct inject_rule *rules;
    size_t rule_count;
    // Otherwise every rule for a call applies, and the later wins where two conflict.
    bool last_rule_only;
    uint64_t seed;
    bool seed_given;
    bool required; // a rule that never fires fails the run
};

// Only calls in `traced` that touch `targets` are counted and tampered with. The plan and the
// targets must outlive the injector.
struct injector *injector_open(const struct inject_plan *plan, const struct syscall_set *traced,
                               const struct targets *targets);
void injector_close(struct injector *injector);

// Must see every EVENT_TASK_START, for a task's draws depend on its place in the tree. It is part
// of the injector, so closing it does nothing.
struct sink *injector_sink(struct injector *injector);

struct rule_tally {
    uint64_t selected; // calls that passed the selectors
    uint64_t fired;
};

struct rule_tally injector_tally(const struct injector *injector, size_t rule);
