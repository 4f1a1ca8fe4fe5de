#include "inject/injector.h"

#include "base/alloc.h"
#include "inject/effect.h"
#include "inject/hash.h"

#include <stdlib.h>

// For each syscall and rule.
struct counts {
    DENSE_ARRAY(uint64_t) seen;
    size_t sharers; // the tasks of a process
};

struct task_state {
    pid_t tid, pid;
    uint64_t lineage; // the same for this task in every run
    uint64_t children;
    struct counts own;
    struct counts *process;
};

// What a persistent rule has fired on.
struct broken {
    const struct syscall *syscall;
    enum family family;
    char *path; // null for a call without a file
};

struct rule_state {
    struct selector_matcher matcher;
    struct rule_tally tally;
    struct syscall_set kin; // the calls that a persistent fault may spread to
    struct broken *broken;
    size_t broken_count;
};

struct rule_injector {
    struct injector injector;
    struct sink sink;
    const struct inject_plan *plan;
    struct rule_state *rules;
    struct target_matcher matcher;
    DENSE_ARRAY(struct task_state) tasks;
    struct counts tree;
    uint64_t roots; // tasks without a known creator
    struct buffer scratch;
};

// One rule, as it meets one kind of call in one task.
struct meeting {
    size_t rule;
    enum abi abi;
    uint64_t number;
    struct task_state *task;
};

static uint64_t *count_in(const struct rule_injector *self, struct counts *counts,
                          const struct meeting *meeting) {
    size_t call = MIN(meeting->number, SYSCALL_NUMBER_LIMIT) * ABI_COUNT + meeting->abi;
    size_t index = call * self->plan->rule_count + meeting->rule;
    return DENSE_AT(counts->seen, index);
}

static uint64_t *scoped_count(struct rule_injector *self, const struct meeting *meeting) {
    struct task_state *task = meeting->task;
    enum scope scope = self->plan->rules[meeting->rule].scope;
    if (scope == SCOPE_TREE)
        return count_in(self, &self->tree, meeting);
    return count_in(self, scope == SCOPE_PROCESS && task->process ? task->process : &task->own,
                    meeting);
}

static bool applies(const struct inject_plan *plan, const struct meeting *meeting) {
    for (size_t later = meeting->rule + 1; plan->last_rule_only && later < plan->rule_count;
         later++)
        if (syscall_set_has(&plan->rules[later].calls, meeting->abi, meeting->number))
            return false;
    return syscall_set_has(&plan->rules[meeting->rule].calls, meeting->abi, meeting->number);
}

// Depends on nothing that other tasks do.
static uint64_t draw(const struct rule_injector *self, const struct meeting *meeting,
                     uint64_t position) {
    uint64_t stream = hash_pair(self->plan->seed, meeting->task->lineage);
    return hash_pair(hash_pair(hash_pair(stream, meeting->rule), meeting->number), position);
}

static bool is_chosen(const struct rule_injector *self, const struct meeting *meeting,
                      uint64_t position) {
    double probability = self->plan->rules[meeting->rule].probability;
    return probability >= 1 ||
           (double)(draw(self, meeting, position) >> 11) * 0x1p-53 < probability;
}

static enum family family_for(const struct inject_rule *rule, const struct syscall *syscall) {
    enum family side = rule->selectors.side;
    return side && family_has(side, syscall) ? side : family_of(syscall);
}

static bool is_kin(const struct syscall *syscall, const struct syscall *other, enum family family) {
    return family ? family_has(family, other) : syscall == other;
}

static bool is_broken(struct rule_injector *self, const struct rule_state *state,
                      const struct call *call) {
    for (size_t i = 0; i < state->broken_count; i++) {
        const struct broken *broken = &state->broken[i];
        if (!is_kin(broken->syscall, call->syscall, broken->family))
            continue;
        const char *path = subject_path(call, broken->family, &self->scratch);
        if (broken->path ? path && strcmp(path, broken->path) == 0 : !path)
            return true;
    }
    return false;
}

static void note_broken(struct rule_injector *self, size_t rule, const struct call *call) {
    enum family family = family_for(&self->plan->rules[rule], call->syscall);
    const char *path = subject_path(call, family, &self->scratch);
    struct rule_state *state = &self->rules[rule];
    APPEND(state->broken, state->broken_count,
           (struct broken){call->syscall, family, path ? xstrdup(path) : nullptr});
}

static void consider(struct rule_injector *self, const struct meeting *meeting,
                     const struct call *call, struct fault *fault) {
    const struct inject_rule *rule = &self->plan->rules[meeting->rule];
    struct rule_state *state = &self->rules[meeting->rule];
    if (is_broken(self, state, call)) {
        state->tally.fired += effect_apply(rule, call, draw(self, meeting, 0), fault);
        return;
    }
    if (!applies(self->plan, meeting) || !selector_matcher_accepts(&state->matcher, call))
        return;
    state->tally.selected++;
    uint64_t *own = count_in(self, &meeting->task->own, meeting);
    uint64_t position = (*own)++;
    uint64_t *scoped = scoped_count(self, meeting);
    uint64_t seen = scoped == own ? position : (*scoped)++;
    if (schedule_gap(&rule->when, seen) != 0 || !is_chosen(self, meeting, position) ||
        !effect_apply(rule, call, hash_pair(draw(self, meeting, position), 0), fault))
        return;
    state->tally.fired++;
    if (rule->persistent)
        note_broken(self, meeting->rule, call);
}

static void decide(struct injector *injector, const struct call *call, struct fault *fault) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    if (!target_matcher_accepts(&self->matcher, call))
        return;
    struct meeting meeting = {0, call->abi, call->number, DENSE_AT(self->tasks, call->task->slot)};
    for (; meeting.rule < self->plan->rule_count; meeting.rule++)
        consider(self, &meeting, call, fault);
}

// Calls that miss the selectors are not counted, so they can only put the next fault further off.
static uint64_t quiet_under_rule(struct rule_injector *self, const struct meeting *meeting) {
    enum { LOOKAHEAD = 4096 };
    const struct inject_rule *rule = &self->plan->rules[meeting->rule];
    if (syscall_set_has(&self->rules[meeting->rule].kin, meeting->abi, meeting->number))
        return 0;
    if (!applies(self->plan, meeting))
        return UINT64_MAX;
    uint64_t seen = *scoped_count(self, meeting);
    uint64_t gap = schedule_gap(&rule->when, seen);
    if (rule->scope != SCOPE_TASK) // other tasks may close any gap but an endless one
        return gap == UINT64_MAX ? gap : 0;
    while (gap < LOOKAHEAD && !is_chosen(self, meeting, seen + gap))
        gap++;
    return gap;
}

static uint32_t quiet_calls(struct injector *injector, const struct task *task, enum abi abi,
                            uint64_t number) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    struct meeting meeting = {0, abi, number, DENSE_AT(self->tasks, task->slot)};
    uint64_t quiet = UINT32_MAX;
    for (; meeting.rule < self->plan->rule_count; meeting.rule++) {
        uint64_t gap = quiet_under_rule(self, &meeting);
        quiet = MIN(quiet, gap);
    }
    return (uint32_t)quiet;
}

static void task_state_free(struct task_state *task) {
    free(task->own.seen.items);
    if (task->process && --task->process->sharers == 0) {
        free(task->process->seen.items);
        free(task->process);
    }
    *task = (struct task_state){};
}

static void forget(struct injector *injector, const struct task *task) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    task_state_free(DENSE_AT(self->tasks, task->slot));
}

static void consume(struct sink *sink, const struct event *event) {
    if (event->kind != EVENT_TASK_START)
        return;
    struct rule_injector *self = CONTAINER_OF(sink, struct rule_injector, sink);
    const struct task *task = event->task;
    struct task_state *state = DENSE_AT(self->tasks, task->slot);
    struct task_state *creator = nullptr;
    for (size_t i = 0; i < self->tasks.count; i++) {
        struct task_state *other = &self->tasks.items[i];
        if (task->creator && other->tid == task->creator)
            creator = other;
        if (other->pid == task->pid)
            state->process = other->process;
    }
    if (!state->process)
        state->process = NEW(struct counts);
    state->process->sharers++;
    state->tid = task->tid;
    state->pid = task->pid;
    state->lineage = creator ? hash_pair(creator->lineage, creator->children++) : self->roots++;
}

static bool close_nothing(struct sink *) {
    return true;
}

static void find_kin(const struct inject_rule *rule, struct syscall_set *kin) {
    *kin = rule->calls;
    unsigned families = 0;
    for (uint64_t number = 0; number < SYSCALL_NUMBER_LIMIT; number++)
        if (syscall_set_has(&rule->calls, ABI_64, number))
            families |= 1U << family_for(rule, syscall_by_number(ABI_64, number));
    for (enum family family = FAMILY_NONE + 1; families >> family; family++)
        for (enum syscall_id id = 0; families & 1U << family && id < SYSCALL_UNKNOWN; id++)
            if (family_has(family, syscall_by_id(id)))
                syscall_set_add(kin, id);
}

struct injector *injector_open(const struct inject_plan *plan, const struct syscall_set *traced,
                               const struct targets *targets) {
    struct rule_injector *self = NEW(struct rule_injector);
    self->injector =
        (struct injector){.decide = decide, .quiet_calls = quiet_calls, .forget = forget};
    self->sink = (struct sink){.consume = consume, .close = close_nothing};
    self->plan = plan;
    self->matcher.targets = targets;
    self->rules = xcalloc(plan->rule_count, sizeof *self->rules);

    struct syscall_set *calls = &self->injector.calls;
    for (size_t i = 0; i < plan->rule_count; i++) {
        self->rules[i].matcher = selector_matcher_for(&plan->rules[i].selectors);
        if (plan->rules[i].persistent)
            find_kin(&plan->rules[i], &self->rules[i].kin);
        syscall_set_merge(calls, &plan->rules[i].calls);
        syscall_set_merge(calls, &self->rules[i].kin);
    }
    syscall_set_intersect(calls, traced);
    return &self->injector;
}

struct sink *injector_sink(struct injector *injector) {
    return &CONTAINER_OF(injector, struct rule_injector, injector)->sink;
}

struct rule_tally injector_tally(const struct injector *injector, size_t rule) {
    return CONTAINER_OF(injector, const struct rule_injector, injector)->rules[rule].tally;
}

void injector_close(struct injector *injector) {
    struct rule_injector *self = CONTAINER_OF(injector, struct rule_injector, injector);
    for (size_t i = 0; i < self->tasks.count; i++)
        task_state_free(&self->tasks.items[i]);
    for (struct rule_state *rule = self->rules; rule < self->rules + self->plan->rule_count;
         rule++) {
        selector_matcher_free(&rule->matcher);
        for (size_t i = 0; i < rule->broken_count; i++)
            free(rule->broken[i].path);
        free(rule->broken);
    }
    free(self->rules);
    free(self->tasks.items);
    free(self->tree.seen.items);
    target_matcher_free(&self->matcher);
    buffer_free(&self->scratch);
    free(self);
}
