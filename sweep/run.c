#include "sweep/run.h"

#include "base/alloc.h"
#include "inject/injector.h"
#include "summary/call_kinds.h"
#include "sweep/guard/confine.h"
#include "sweep/guard/guard.h"
#include "sweep/plausible.h"
#include "sweep/relocate.h"
#include "sweep/survey.h"
#include "syscalls/call.h"
#include "syscalls/names.h"

#include <stdio.h>
#include <sys/wait.h>

struct supervisor {
    struct injector injector;
    struct sink sink;
    const struct run_order *order;
    struct outcome *outcome;
    struct syscall_set stops; // calls to look at while the task stands still
    struct members members;
    struct guard guard;
    struct watchdog watchdog;
    struct survey *survey;     // null without a catalog
    struct injector *rules;    // null in a clean run
    DENSE_ARRAY(bool) faulted; // by slot: the task's present call
    char *failed_path;
    struct buffer scratch;
};

static bool reads_input(const struct room *room, const struct call *call) {
    const struct file *file = call_file(call, PHASE_ENTRY, subject_descriptor(call, FAMILY_READ));
    return call->syscall->transfer.reads && file && strcmp(file->path, room->input) == 0;
}

static void decide(struct injector *injector, const struct call *call, struct fault *fault) {
    struct supervisor *self = CONTAINER_OF(injector, struct supervisor, injector);
    if (self->rules && syscall_set_has(&self->rules->calls, call->abi, call->number)) {
        uint64_t before = injector_tally(self->rules, 0).fired;
        self->rules->decide(self->rules, call, fault);
        *DENSE_AT(self->faulted, call->task->slot) = injector_tally(self->rules, 0).fired > before;
    }
    if (!syscall_set_has(&self->stops, call->abi, call->number) || fault->action == FAULT_SKIP)
        return;
    if (self->survey)
        survey_inspect(self->survey, call);
    guard_check(&self->guard, call, fault);
}

static uint32_t quiet_calls(struct injector *injector, const struct task *task, enum abi abi,
                            uint64_t number) {
    struct supervisor *self = CONTAINER_OF(injector, struct supervisor, injector);
    if (syscall_set_has(&self->stops, abi, number))
        return 0;
    return self->rules->quiet_calls(self->rules, task, abi, number);
}

static void forget(struct injector *injector, const struct task *task) {
    struct supervisor *self = CONTAINER_OF(injector, struct supervisor, injector);
    if (self->rules)
        self->rules->forget(self->rules, task);
}

// Returns whether the call met the fault.
static bool note_call(struct supervisor *self, const struct call *call) {
    struct outcome *outcome = self->outcome;
    if (self->order->room->workspace->input_pending && reads_input(self->order->room, call)) {
        outcome->wants_input = true;
        members_kill(&self->members);
    }
    bool *mark = DENSE_AT(self->faulted, call->task->slot);
    bool faulted = *mark && call->tampering;
    *mark = false;
    if (!faulted && (!self->failed_path || outcome->redone || !call_succeeded(call)))
        return false;
    const char *path = subject_path(call, FAMILY_NONE, &self->scratch);
    enum family family = family_of(self->order->trial->site->syscall);
    if (faulted && !outcome->fired)
        self->failed_path = path && family ? xstrdup(path) : nullptr;
    if (!faulted)
        outcome->redone =
            family_has(family, call->syscall) && path && strcmp(path, self->failed_path) == 0;
    outcome->fired = true;
    return faulted;
}

static bool is_crash(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGTRAP || signal == SIGSYS;
}

static void note_end(struct supervisor *self, const struct task *task, const struct task_end *end) {
    struct outcome *outcome = self->outcome;
    if (end->reason != TASK_FINISHED || task->tid != task->pid)
        return;
    self->watchdog.command_ended |= task->pid == self->members.command;
    if (WIFSIGNALED(end->status) && is_crash(WTERMSIG(end->status)) && !outcome->crashes++)
        snprintf(outcome->crash, sizeof outcome->crash, "%s died of %s", task->name,
                 signal_name(WTERMSIG(end->status)));
}

static void consume(struct sink *sink, const struct event *event) {
    struct supervisor *self = CONTAINER_OF(sink, struct supervisor, sink);
    members_note(&self->members, event);
    self->outcome->command = self->members.command;
    if (self->rules)
        sink_send(injector_sink(self->rules), event);
    if (self->survey)
        survey_note(self->survey, event);
    if (event->kind == EVENT_TASK_END)
        note_end(self, event->task, &event->task_end);
    bool faulted = event->kind == EVENT_CALL && note_call(self, event->call);
    enum alarm alarm = watchdog_note(&self->watchdog, event, faulted);
    if (alarm && !self->members.doomed) {
        self->outcome->alarm = self->watchdog.command_ended ? ALARM_LEFTOVERS : alarm;
        members_kill(&self->members);
    }
}

static int finish(void *context, const struct run_end *end, int status) {
    const struct supervisor *self = context;
    struct outcome *outcome = self->outcome;
    outcome->violation = self->guard.violation;
    outcome->shares_outside = self->guard.shares_outside;
    outcome->work = self->watchdog.work;
    outcome->status = status;
    outcome->finished = end && !end->interrupted;
    return status;
}

static void configure(struct supervisor *self, struct tracer_config *config) {
    const struct run_order *order = self->order;
    const struct tracer_config *given = order->options->tracer;
    *config = (struct tracer_config){
        .program = room_relocate(order->room, given->program),
        .command = room_arguments(order->room, given->command),
        .environment = room_environment(order->room, given->environment),
        .engine = given->engine,
        .follow = true,
        .kill_on_exit = true,
        .detail = {.paths = true, .files = true, .stacks = true},
        .injector = &self->injector,
        .sample_interval = WATCHDOG_INTERVAL,
        .ordered_fd = -1,
        .sink = &self->sink,
        .finish = finish,
        .context = self,
    };
    plausible_add_calls(&config->calls, order->options->memory);
    watchdog_add_calls(&config->calls);
    guard_add_calls(&self->stops);
    if (self->survey) {
        survey_add_stops(&self->stops);
        survey_add_stops(&config->calls);
    }
    self->injector.calls = self->stops;
    if (self->rules)
        syscall_set_merge(&self->injector.calls, &self->rules->calls);
}

static void supervise(const struct run_order *order, const struct inject_plan *plan,
                      struct outcome *outcome) {
    struct supervisor self = {
        .injector = {.decide = decide, .quiet_calls = quiet_calls, .forget = forget},
        .sink = {.consume = consume},
        .order = order,
        .outcome = outcome,
        .guard = {order->room, &order->options->allowed, &self.members, .faulted = order->trial},
        .watchdog = {order->clean, order->time_limit,
                     .expected_faults = order->trial ? *order->trial->at.calls_on_file : 0},
    };
    struct syscall_set all;
    syscall_set_fill(&all);
    const struct targets anywhere = {};
    if (order->trial)
        self.rules = injector_open(plan, &all, &anywhere);
    if (order->catalog)
        self.survey = survey_open(order->catalog, order->room, &self.members, order->options);
    static struct tracer_config config; // what it points to lasts as long as this job's process
    configure(&self, &config);
    trace(&config);
    if (self.rules)
        injector_close(self.rules);
    if (self.survey)
        survey_close(self.survey);
}

void run_confined(const struct run_order *order, struct outcome *outcome) {
    if (!room_furnish(order->room, &outcome->trouble) ||
        !confine(order->room, &order->options->allowed, &outcome->trouble))
        return;
    // The fault comes from the very text that reproduces it, read in the command's directory.
    struct inject_rule rule = {};
    if (order->trial &&
        !inject_rule_parse(&rule, order->trial->rule, SYNTAX_INJECT, &outcome->trouble))
        return;
    supervise(order, &(struct inject_plan){.rules = &rule, .rule_count = 1}, outcome);
    inject_rule_free(&rule);
}
