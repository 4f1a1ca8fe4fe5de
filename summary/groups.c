#include "summary/groups.h"

#include "base/alloc.h"
#include "summary/call_kinds.h"
#include "summary/ranking.h"

#include <stdlib.h>

// In the order of the enum.
const struct keyword group_key_keywords[] = {
    {"syscall", GROUP_SYSCALL}, {"file", GROUP_FILE},
    {"process", GROUP_PROCESS}, {"thread", GROUP_THREAD},
    {"errno", GROUP_ERRNO},     {"function", GROUP_FUNCTION},
    {"line", GROUP_LINE},       {"library", GROUP_LIBRARY},
    {"stack", GROUP_STACK},     {},
};

const struct grouping grouping_by_syscall = {{GROUP_SYSCALL}, 1};
const struct grouping grouping_by_operation = {{GROUP_SYSCALL, GROUP_FILE, GROUP_LINE}, 3};

const char *group_key_name(enum group_key key) {
    return group_key_keywords[key].name;
}

// `count` if it is absent.
static size_t position_of(const struct grouping *grouping, enum group_key key) {
    size_t position = 0;
    while (position < grouping->count && grouping->keys[position] != key)
        position++;
    return position;
}

static bool add_key(void *context, const char *text, struct error *error) {
    struct grouping *grouping = context;
    unsigned key;
    if (!parse_keyword(text, group_key_keywords, &key, error))
        return false;
    if (position_of(grouping, key) < grouping->count)
        return fail(error, "the key '%s' is given twice", group_key_name(key));
    grouping->keys[grouping->count++] = key;
    return true;
}

bool grouping_parse(struct grouping *grouping, const char *text, struct error *error) {
    return parse_list(text, ", ", add_key, grouping, error);
}

struct detail grouping_needs(const struct grouping *grouping) {
    struct detail needs = {};
    for (size_t i = 0; i < grouping->count; i++) {
        needs.files |= grouping->keys[i] == GROUP_FILE;
        needs.stacks |= grouping->keys[i] >= GROUP_FUNCTION;
    }
    needs.paths = needs.endpoints = needs.files;
    return needs;
}

void totals_merge(struct totals *into, const struct totals *more) {
    into->calls += more->calls;
    into->errors += more->errors;
    into->time += more->time;
    into->longest = MAX(into->longest, more->longest);
    into->bytes += more->bytes;
    into->transfers += more->transfers;
    histogram_merge(&into->durations, &more->durations);
}

uint64_t totals_percentile(const struct totals *totals, unsigned percent) {
    // The last rank is known exactly.
    if (howmany(totals->calls * percent, 100) == totals->calls)
        return totals->longest;
    uint64_t value = histogram_percentile(&totals->durations, percent);
    return MIN(value, totals->longest);
}

struct groups {
    struct sink sink;
    struct grouping grouping;
    size_t file_position;
    struct counting counting;
    struct labels labels;
    struct interner rows; // each holds a label or a party for every key
    struct totals *totals;
};

struct groups *groups_of(struct sink *sink) {
    return CONTAINER_OF(sink, struct groups, sink);
}

static struct totals *row_for(struct groups *groups, const uint32_t *values) {
    uint32_t count = groups->rows.count;
    uint32_t row = intern(&groups->rows, values, groups->grouping.count * sizeof *values);
    if (UNLIKELY(row == count))
        APPEND(groups->totals, count, (struct totals){});
    return &groups->totals[row];
}

static uint32_t value_of(struct labels *labels, const struct call *call, enum group_key key,
                         label *source) {
    switch (key) {
    case GROUP_SYSCALL:
        return label_syscall(labels, call);
    case GROUP_FILE: {
        struct subject subject = label_subject(labels, call);
        *source = subject.source;
        return subject.file;
    }
    case GROUP_PROCESS:
        return parties_of(labels, call->task).process;
    case GROUP_THREAD:
        return parties_of(labels, call->task).thread;
    case GROUP_ERRNO:
        return label_errno(labels, call);
    case GROUP_FUNCTION:
        return label_call_site(labels, call, SITE_FUNCTION);
    case GROUP_LINE:
        return label_call_site(labels, call, SITE_LINE);
    case GROUP_LIBRARY:
        return label_call_site(labels, call, SITE_LIBRARY);
    default:
        return label_call_site(labels, call, SITE_STACK);
    }
}

static void add_bytes(struct totals *totals, const struct call *call) {
    totals->bytes += call_bytes(call);
    totals->transfers += call_moved_bytes(call);
}

static void add_call(struct groups *groups, const struct call *call) {
    uint32_t values[GROUP_KEY_COUNT];
    label source = NO_LABEL;
    for (size_t i = 0; i < groups->grouping.count; i++)
        values[i] = value_of(&groups->labels, call, groups->grouping.keys[i], &source);
    struct totals *totals = row_for(groups, values);
    uint64_t time = counted_time(&groups->counting, call);
    totals->calls++;
    totals->errors += call_errno(call) != 0;
    totals->time += time;
    totals->longest = MAX(totals->longest, time);
    histogram_add(&totals->durations, time);
    add_bytes(totals, call);
    if (source && call_moved_bytes(call)) {
        values[groups->file_position] = source;
        add_bytes(row_for(groups, values), call);
    }
}

static void groups_consume(struct sink *sink, const struct event *event) {
    struct groups *groups = groups_of(sink);
    if (counting_takes(&groups->counting, event))
        add_call(groups, event->call);
    else
        labels_follow(&groups->labels, event);
}

void groups_clear(struct groups *groups) {
    for (uint32_t row = 0; row < groups->rows.count; row++)
        histogram_free(&groups->totals[row].durations);
    free(groups->totals);
    groups->totals = nullptr;
    interner_free(&groups->rows);
}

static bool groups_close(struct sink *sink) {
    struct groups *groups = groups_of(sink);
    groups_clear(groups);
    labels_free(&groups->labels);
    free(groups);
    return true;
}

struct sink *groups_open(const struct grouping *grouping, uint64_t overhead) {
    struct groups *groups = NEW(struct groups);
    groups->sink = (struct sink){.consume = groups_consume, .close = groups_close};
    groups->grouping = *grouping;
    groups->file_position = position_of(grouping, GROUP_FILE);
    groups->counting.overhead = overhead;
    return &groups->sink;
}

const struct grouping *groups_grouping(const struct groups *groups) {
    return &groups->grouping;
}

uint32_t groups_count(const struct groups *groups) {
    return groups->rows.count;
}

const struct totals *groups_totals(const struct groups *groups, uint32_t row) {
    return &groups->totals[row];
}

struct group_value groups_value(const struct groups *groups, uint32_t row, size_t position) {
    uint32_t value;
    memcpy(&value, interned(&groups->rows, row) + position * sizeof value, sizeof value);
    enum group_key key = groups->grouping.keys[position];
    if (key != GROUP_PROCESS && key != GROUP_THREAD)
        return (struct group_value){.text = label_text(&groups->labels, value)};
    const struct party *party = &groups->labels.parties[value];
    return (struct group_value){party->name, party->tid ? party->tid : party->pid};
}

static uint64_t figure_of(const struct totals *totals, enum group_order order) {
    switch (order) {
    case ORDER_CALLS:
        return totals->calls;
    case ORDER_ERRORS:
        return totals->errors;
    case ORDER_BYTES:
        return totals->bytes;
    case ORDER_LONGEST:
        return totals->longest;
    case ORDER_AVERAGE:
        return totals->time / MAX(totals->calls, 1);
    default:
        return totals->time;
    }
}

static int compare_names(const void *left, const void *right, void *context) {
    const struct groups *groups = context;
    int order = 0;
    for (size_t i = 0; !order && i < groups->grouping.count; i++) {
        const char *a = groups_value(groups, *(const uint32_t *)left, i).text;
        const char *b = groups_value(groups, *(const uint32_t *)right, i).text;
        order = strcmp(a ? a : "", b ? b : "");
    }
    return order;
}

uint32_t *groups_sorted(const struct groups *groups, enum group_order order) {
    AUTO_FREE uint64_t *figures = xcalloc(groups->rows.count, sizeof *figures);
    for (uint32_t row = 0; row < groups->rows.count; row++)
        figures[row] = figure_of(&groups->totals[row], order);
    uint32_t *rows = rank_by_score(figures, groups->rows.count);
    if (order == ORDER_NAME)
        qsort_r(rows, groups->rows.count, sizeof *rows, compare_names, (void *)groups);
    return rows;
}
