#include "summary/intervals.h"

#include "base/alloc.h"

#include <stdlib.h>

// A thread's CPU time at the last look.
struct baseline {
    bool known;
    uint64_t cpu;
};

struct look {
    struct thread_view view;
    label syscall, file, stack; // their texts may yet move
};

struct intervals {
    struct sink sink;
    struct sink *groups;
    interval_handler *handle;
    void *context;
    uint64_t period, run_start, start;
    bool attaching;
    struct labels labels;
    DENSE_ARRAY(struct baseline) baselines; // by slot
    DENSE_ARRAY(uint64_t) counted_in;       // by process: the last round that had its memory
    uint64_t round;
    struct interval current;
    struct look *looks;
};

static void add_sample(struct intervals *self, const struct event *event) {
    const struct task_sample *sample = &event->sample;
    struct task_parties parties = parties_of(&self->labels, event->task);
    struct baseline *baseline = &self->baselines.items[event->task->slot];
    uint64_t cpu = sample->user_ns + sample->system_ns;
    struct look look = {.view = {.party = self->labels.parties[parties.thread],
                                 .has_cpu = baseline->known,
                                 .cpu = baseline->known ? cpu - MIN(cpu, baseline->cpu) : 0}};
    *baseline = (struct baseline){true, cpu};
    const struct call *call = sample->call;
    if (call) {
        look.syscall = label_syscall(&self->labels, call);
        look.file = label_subject(&self->labels, call).file;
        look.stack = label_call_site(&self->labels, call, SITE_STACK);
        look.view.blocked_for = event->time - MIN(event->time, call->start);
    }
    APPEND(self->looks, self->current.thread_count, look);
    self->current.cpu += look.view.cpu;
    self->current.has_cpu |= look.view.has_cpu;
    uint64_t *round = DENSE_AT(self->counted_in, parties.process);
    if (*round != self->round) {
        *round = self->round;
        self->current.process_count++;
        self->current.resident_bytes += sample->resident_bytes;
    }
}

static int compare_views(const void *left, const void *right) {
    const struct thread_view *a = left;
    const struct thread_view *b = right;
    if (a->cpu != b->cpu)
        return a->cpu > b->cpu ? -1 : 1;
    return (a->party.tid > b->party.tid) - (a->party.tid < b->party.tid);
}

static void hand_over(struct intervals *self, const struct event *event) {
    struct interval *interval = &self->current;
    AUTO_FREE struct thread_view *threads = xcalloc(interval->thread_count, sizeof *threads);
    for (size_t i = 0; i < interval->thread_count; i++) {
        threads[i] = self->looks[i].view;
        threads[i].syscall = label_text(&self->labels, self->looks[i].syscall);
        threads[i].file = label_text(&self->labels, self->looks[i].file);
        threads[i].stack = label_text(&self->labels, self->looks[i].stack);
    }
    qsort(threads, interval->thread_count, sizeof *threads, compare_views);
    interval->threads = threads;
    interval->groups = groups_of(self->groups);
    interval->start = self->start - self->run_start;
    interval->length = event->time - MIN(event->time, self->start);
    interval->is_last = event->kind == EVENT_RUN_END;
    self->handle(self->context, interval);
    groups_clear(groups_of(self->groups));
    self->start += interval->length;
}

static void end_round(struct intervals *self, const struct event *event) {
    // A round straight after attaching only says how much CPU time the threads have had.
    if (event->kind == EVENT_RUN_END || event->time >= self->run_start + self->period / 2)
        hand_over(self, event);
    self->current = (struct interval){};
    self->round++;
}

static void intervals_consume(struct sink *sink, const struct event *event) {
    struct intervals *self = CONTAINER_OF(sink, struct intervals, sink);
    sink_send(self->groups, event);
    if (event->kind == EVENT_CALL)
        return;
    labels_follow(&self->labels, event);
    if (event->kind == EVENT_RUN_START) {
        self->start = self->run_start = event->run->start;
        self->attaching = event->run->attach_count != 0;
    } else if (event->kind == EVENT_TASK_START) {
        *DENSE_AT(self->baselines, event->task->slot) =
            (struct baseline){.known = event->task->creator || !self->attaching};
    } else if (event->kind == EVENT_TASK_SAMPLE) {
        add_sample(self, event);
    } else if (event->kind == EVENT_TICK || event->kind == EVENT_RUN_END) {
        end_round(self, event);
    }
}

static bool intervals_close(struct sink *sink) {
    struct intervals *self = CONTAINER_OF(sink, struct intervals, sink);
    self->groups->close(self->groups);
    labels_free(&self->labels);
    free(self->baselines.items);
    free(self->counted_in.items);
    free(self->looks);
    free(self);
    return true;
}

struct sink *intervals_open(struct sink *groups, uint64_t period, interval_handler *handle,
                            void *context) {
    struct intervals *self = NEW(struct intervals);
    *self = (struct intervals){
        .sink = {.consume = intervals_consume, .close = intervals_close},
        .groups = groups,
        .handle = handle,
        .context = context,
        .period = period,
        .round = 1,
    };
    return &self->sink;
}
