// Applies injection rules to the calls of one run.
#pragma once

#include "inject/rule.h"
#include "syscalls/targets.h"

struct inject_plan {
    struct inject_rule *rules;
    size_t rule_count;
    // Otherwise every rule for a call applies, and the later wins where two conflict.
    bool last_rule_only;
};

// Only calls in `traced` that touch `targets` are counted and tampered with. The plan and the
// targets must outlive the injector.
struct injector *injector_open(const struct inject_plan *plan, const struct syscall_set *traced,
                               const struct targets *targets);
void injector_close(struct injector *injector);
