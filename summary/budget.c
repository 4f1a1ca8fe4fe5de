#include "summary/budget.h"

#include "base/alloc.h"
#include "summary/call_kinds.h"

#include <stdlib.h>

struct spender {
    uint64_t spent;
    label function;
};

struct account {
    const struct budget *budget;
    uint64_t spent;
    DENSE_ARRAY(struct spender) by_line;
};

struct waiting_filter {
    const char *name;
    struct target_matcher matcher;
};

struct budgets {
    struct sink sink;
    struct counting counting;
    struct labels labels;
    bool saw_calls;
    struct waiting_filter *unmatched; // in the order given
    size_t unmatched_count;
    size_t count;
    struct account accounts[];
};

static uint64_t cost_of(const struct budgets *budgets, const struct call *call,
                        enum metric metric) {
    switch (metric) {
    case METRIC_ERRORS:
        return call_errno(call) != 0;
    case METRIC_BYTES:
        return call_bytes(call);
    case METRIC_TIME:
        return counted_time(&budgets->counting, call);
    default:
        return 1;
    }
}

static void charge(struct budgets *budgets, struct account *account, const struct call *call) {
    uint64_t cost = cost_of(budgets, call, account->budget->metric);
    label line = label_call_site(&budgets->labels, call, SITE_LINE);
    struct spender *spender = DENSE_AT(account->by_line, line);
    if (!spender->function)
        spender->function = label_call_site(&budgets->labels, call, SITE_FUNCTION);
    spender->spent += cost;
    account->spent += cost;
}

static void drop_matched_filters(struct budgets *budgets, const struct call *call) {
    size_t kept = 0;
    for (size_t i = 0; i < budgets->unmatched_count; i++)
        if (target_matcher_accepts(&budgets->unmatched[i].matcher, call))
            target_matcher_free(&budgets->unmatched[i].matcher);
        else
            budgets->unmatched[kept++] = budgets->unmatched[i];
    budgets->unmatched_count = kept;
}

static void budgets_consume(struct sink *sink, const struct event *event) {
    struct budgets *budgets = CONTAINER_OF(sink, struct budgets, sink);
    if (event->kind == EVENT_CALL) {
        budgets->saw_calls = true;
        drop_matched_filters(budgets, event->call);
    }
    if (!counting_takes(&budgets->counting, event)) {
        labels_follow(&budgets->labels, event);
        return;
    }
    const struct call *call = event->call;
    for (size_t i = 0; i < budgets->count; i++)
        if (syscall_set_has(&budgets->accounts[i].budget->calls, call->abi, call->number))
            charge(budgets, &budgets->accounts[i], call);
}

static bool budgets_close(struct sink *sink) {
    struct budgets *budgets = CONTAINER_OF(sink, struct budgets, sink);
    for (size_t i = 0; i < budgets->count; i++)
        free(budgets->accounts[i].by_line.items);
    for (size_t i = 0; i < budgets->unmatched_count; i++)
        target_matcher_free(&budgets->unmatched[i].matcher);
    free(budgets->unmatched);
    labels_free(&budgets->labels);
    free(budgets);
    return true;
}

struct sink *budgets_open(const struct budget *budgets, size_t count,
                          const struct file_filter *filters, size_t filter_count,
                          uint64_t overhead) {
    struct budgets *self = xcalloc(1, sizeof *self + count * sizeof self->accounts[0]);
    self->sink = (struct sink){.consume = budgets_consume, .close = budgets_close};
    self->counting.overhead = overhead;
    self->count = count;
    for (size_t i = 0; i < count; i++)
        self->accounts[i].budget = &budgets[i];
    for (size_t i = 0; i < filter_count; i++)
        APPEND(self->unmatched, self->unmatched_count,
               (struct waiting_filter){filters[i].name, {.targets = &filters[i].targets}});
    return &self->sink;
}

static void rank_site(struct budget_result *result, struct budget_site site) {
    size_t at = result->worst_count;
    result->worst_count = MIN(at + 1, BUDGET_WORST_SITES);
    for (; at && result->worst[at - 1].spent < site.spent; at--)
        if (at < BUDGET_WORST_SITES)
            result->worst[at] = result->worst[at - 1];
    if (at < BUDGET_WORST_SITES)
        result->worst[at] = site;
}

struct budget_result budgets_result(struct sink *sink, size_t index) {
    const struct budgets *budgets = CONTAINER_OF(sink, struct budgets, sink);
    const struct account *account = &budgets->accounts[index];
    struct budget_result result = {.budget = account->budget, .spent = account->spent};
    result.met = !budgets->unmatched_count && result.spent >= result.budget->least &&
                 result.spent <= result.budget->most;
    for (label line = NO_LABEL + 1; line < account->by_line.count; line++) {
        struct spender spender = account->by_line.items[line];
        if (spender.spent)
            rank_site(&result, (struct budget_site){label_text(&budgets->labels, line),
                                                    label_text(&budgets->labels, spender.function),
                                                    spender.spent});
    }
    return result;
}

const char *budgets_unmatched_filter(struct sink *sink) {
    const struct budgets *budgets = CONTAINER_OF(sink, struct budgets, sink);
    return budgets->unmatched_count ? budgets->unmatched[0].name : nullptr;
}

bool budgets_saw_calls(struct sink *sink) {
    return CONTAINER_OF(sink, struct budgets, sink)->saw_calls;
}
