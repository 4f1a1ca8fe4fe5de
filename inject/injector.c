#include "inject/injector.h"

#include "base/alloc.h"

#include <stdlib.h>

// Calls are counted for each task, syscall and rule.
struct task_counts {
    DENSE_ARRAY(uint64_t) seen;
};

struct rule_injector {
    struct injector injector;
    const struct inject_plan *plan;
    struct target_matcher matcher;
    DENSE_ARRAY(struct task_counts) tasks;
};

// The task's count for each rule.
static uint64_t *counts_for(struct rule_injector *self, const struct task *task, enum abi abi,
                            uint64_t number) {
    size_t rule_count = self->plan->rule_count;
    size_t first = (MIN(number, SYSCALL_NUMBER_LIMIT) * ABI_COUNT + abi) * rule_count;
    struct task_counts *counts = DENSE_AT(self->tasks, task->slot);
    return DENSE_AT(counts->seen, first + rule_count - 1) - (rule_count - 1);
}

static bool applies(const struct inject_plan *plan, size_t index, enum abi abi, uint64_t number) {
    for (size_t later = index + 1; plan->last_rule_only && later < plan->rule_count; later++)
        if (syscall_set_has(&plan->rules[later].calls, abi, number))
            return false;
    return syscall_set_has(&plan->rules[index].calls, abi, number);
}

static void merge_fault(struct fault *into, const struct fault *fault) {
    if (fault->action != FAULT_RUN) {
        into->action = fault->action;
        into->result = fault->result;
        into->substitute = fault->substitute;
    }
    if (fault->signal)
        into->signal = fault->signal;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        if (fault->delay[phase])
            into->delay[phase] = fault->delay[phase];
    if (fault->poke_count) {
        into->pokes = fault->pokes;
        into->poke_count = fault->poke_count;
    }
}

static void decide(struct injector *injector, const struct call *call, struct fault *fault) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    if (!target_matcher_accepts(&self->matcher, call))
        return;
    uint64_t *seen = counts_for(self, call->task, call->abi, call->number);
    for (size_t i = 0; i < self->plan->rule_count; i++) {
        const struct inject_rule *rule = &self->plan->rules[i];
        if (applies(self->plan, i, call->abi, call->number) &&
            schedule_gap(&rule->when, seen[i]++) == 0)
            merge_fault(fault, &rule->fault);
    }
}

// Calls that miss the targets are not counted, so they can only put the next fault further off.
static uint32_t quiet_calls(struct injector *injector, const struct task *task, enum abi abi,
                            uint64_t number) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    const uint64_t *seen = counts_for(self, task, abi, number);
    uint64_t quiet = UINT32_MAX;
    for (size_t i = 0; i < self->plan->rule_count; i++) {
        if (!applies(self->plan, i, abi, number))
            continue;
        uint64_t gap = schedule_gap(&self->plan->rules[i].when, seen[i]);
        quiet = MIN(quiet, gap);
    }
    return (uint32_t)quiet;
}

static void forget(struct injector *injector, const struct task *task) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    struct task_counts *counts = DENSE_AT(self->tasks, task->slot);
    free(counts->seen.items);
    *counts = (struct task_counts){0};
}

struct injector *injector_open(const struct inject_plan *plan, const struct syscall_set *traced,
                               const struct targets *targets) {
    struct rule_injector *self = NEW(struct rule_injector);
    self->injector =
        (struct injector){.decide = decide, .quiet_calls = quiet_calls, .forget = forget};
    self->plan = plan;
    self->matcher.targets = targets;

    struct syscall_set *calls = &self->injector.calls;
    for (size_t i = 0; i < plan->rule_count; i++)
        syscall_set_merge(calls, &plan->rules[i].calls);
    for (enum abi abi = 0; abi < ABI_COUNT; abi++)
        for (size_t number = 0; number <= SYSCALL_NUMBER_LIMIT; number++)
            calls->members[abi][number] &= traced->members[abi][number];
    return &self->injector;
}

void injector_close(struct injector *injector) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    for (size_t i = 0; i < self->tasks.count; i++)
        free(self->tasks.items[i].seen.items);
    free(self->tasks.items);
    target_matcher_free(&self->matcher);
    free(self);
}
