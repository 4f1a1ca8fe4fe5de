// The document behind the web page. Every part has a limit, so that no run makes it large.
//
// Times are nanoseconds from the start of the run. In rows, a text is an index into `texts`.
#include "base/alloc.h"
#include "output/json_writer.h"
#include "summary/ranking.h"
#include "summary/report/export/escape.h"
#include "summary/report/export/html_state.h"
#include "summary/report/export/links.h"
#include "syscalls/names.h"

#include <stdlib.h>
#include <sys/wait.h>

enum {
    MOST_LANES = 2000,
    MOST_PROCESSES = 4000,
    MOST_FLAME_NODES = 12000,
    MOST_ROWS_PER_ORDER = 400,
    MOST_FINDINGS = 40,
    MOST_OPERATIONS = 8,
    MOST_HOLDINGS = 8,
    TEXT_BUDGET = 3 << 20, // bytes of JSON, after which a new text is left out
};

struct document {
    struct json_writer json;
    struct exporter *exporter;
    struct html *html;
    uint64_t wall;
    struct interner texts;
    struct json_writer text_list;
    struct buffer scratch;
};

static void put_text(struct document *document, const char *text) {
    text = text ? shortened(text, LONGEST_TEXT, &document->scratch) : "";
    uint32_t count = document->texts.count;
    uint32_t id = intern(&document->texts, text, strlen(text));
    if (id == count && document->text_list.out->length < TEXT_BUDGET)
        json_label(&document->text_list, nullptr, text);
    json_unsigned(&document->json, nullptr, id);
}

static void put_label(struct document *document, label id) {
    put_text(document, label_text(&document->exporter->labels, id));
}

static void put_numbers(struct document *document, const uint64_t *numbers, size_t count) {
    // Unlike json_unsigned's, a large one stays a number, at the cost of its last digits.
    for (size_t i = 0; i < count; i++)
        json_commit(&document->json,
                    put_decimal(json_place(&document->json, nullptr, DIGITS_ROOM), numbers[i]));
}

#define PUT_NUMBERS(document, ...)                                                                 \
    put_numbers(document, (const uint64_t[]){__VA_ARGS__},                                         \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void put_status(struct document *document, bool finished, int status) {
    const char *signal = signal_name(WTERMSIG(status));
    AUTO_FREE char *text = WIFEXITED(status) ? xasprintf("exit %d", WEXITSTATUS(status))
                                             : xstrdup(signal ? signal : "killed");
    put_text(document, finished ? text : nullptr);
}

static void write_run(struct document *document, const struct run_end *end) {
    const struct exporter *exporter = document->exporter;
    const struct run *run = exporter->run;
    struct json_writer *json = &document->json;
    AUTO_FREE char *command = command_text(run->command);
    json_label(json, "command", shortened(command, LONGEST_TEXT, &document->scratch));
    json_key(json, "wall");
    PUT_NUMBERS(document, document->wall);
    json_key(json, "status");
    put_status(document, run->command[0] && !end->interrupted, end->status);
    json_bool(json, "interrupted", end->interrupted);
    json_bool(json, "hasStacks", run->detail.stacks);
    json_label(json, "weight", weight_name(exporter->options.weight));
    json_unsigned(json, "threadCount", document->html->timeline.lane_count);
    json_unsigned(json, "processCount",
                  exporter->labels.party_count - document->html->timeline.lane_count);
}

static void put_operation(struct document *document, const struct operation *operation) {
    put_text(document, operation->syscall);
    put_text(document, operation->file);
    put_text(document, operation->line);
    PUT_NUMBERS(document, operation->file_count, operation->calls, operation->time,
                operation->bytes);
}

static void write_findings(struct document *document, const struct profile *profile) {
    struct json_writer *json = &document->json;
    json_open_array(json, "findings");
    for (size_t i = 0; i < MIN(profile->finding_count, MOST_FINDINGS); i++) {
        const struct finding *finding = &profile->findings[i];
        json_open_array(json, nullptr);
        put_text(document, finding->kind);
        put_text(document, finding->evidence);
        put_text(document, finding->cure);
        put_operation(document, &finding->operation);
        json_close_array(json);
    }
    json_close_array(json);
    json_open_array(json, "operations");
    for (size_t i = 0; i < MIN(profile->operation_count, MOST_OPERATIONS); i++) {
        json_open_array(json, nullptr);
        put_operation(document, &profile->operations[i]);
        json_close_array(json);
    }
    json_close_array(json);
}

static void write_profile(struct document *document) {
    const struct profile *profile = profile_of(document->html->profile);
    struct json_writer *json = &document->json;
    json_label(json, "verdict", profile->verdict);
    json_unsigned(json, "busyThreads", profile->busy_threads);
    json_unsigned(json, "idleThreads", profile->idle_threads);
    json_open_array(json, "usage");
    if (profile->has_usage)
        PUT_NUMBERS(document, profile->user, profile->system, profile->peak_resident_bytes);
    json_close_array(json);
    json_open_array(json, "activities");
    for (enum activity activity = 0; activity < ACTIVITY_COUNT; activity++) {
        json_open_array(json, nullptr);
        put_text(document, activity_key(activity));
        put_text(document, activity_name(activity));
        PUT_NUMBERS(document, profile->split[activity]);
        json_close_array(json);
    }
    json_close_array(json);
    json_open_array(json, "notes");
    for (size_t i = 0; i < profile->note_count; i++)
        json_label(json, nullptr, profile->notes[i]);
    json_close_array(json);
    write_findings(document, profile);
}

static void write_row(struct document *document, const char *key, const char *name,
                      const struct totals *totals) {
    json_open_array(&document->json, key);
    put_text(document, name);
    PUT_NUMBERS(document, totals->calls, totals->errors, totals->time, totals->bytes,
                totals_percentile(totals, 50), totals_percentile(totals, 99), totals->longest);
    json_close_array(&document->json);
}

// The leading rows in each order that the page can sort by, and one for all the others.
static void write_table(struct document *document, const char *key, enum table table) {
    static const enum group_order orders[] = {ORDER_TIME, ORDER_CALLS, ORDER_BYTES, ORDER_ERRORS,
                                              ORDER_LONGEST};
    const struct groups *groups = groups_of(document->html->tables[table]);
    struct json_writer *json = &document->json;
    uint32_t count = groups_count(groups);
    AUTO_FREE bool *shown = xcalloc(count, sizeof *shown);
    for (size_t order = 0; order < COUNT_OF(orders); order++) {
        AUTO_FREE uint32_t *rows = groups_sorted(groups, orders[order]);
        for (uint32_t i = 0; i < MIN(count, MOST_ROWS_PER_ORDER); i++)
            shown[rows[i]] = true;
    }
    struct totals others = {};
    json_open_object(json, key);
    json_unsigned(json, "count", count);
    json_open_array(json, "rows");
    for (uint32_t row = 0; row < count; row++)
        if (shown[row])
            write_row(document, nullptr, groups_value(groups, row, 0).text,
                      groups_totals(groups, row));
        else
            totals_merge(&others, groups_totals(groups, row));
    json_close_array(json);
    write_row(document, "others", nullptr, &others);
    json_close_object(json);
    histogram_free(&others.durations);
}

static void put_spread(struct document *document, const uint64_t *counts) {
    size_t length = POWERS_OF_TWO;
    while (length && !counts[length - 1])
        length--;
    json_open_array(&document->json, nullptr);
    put_numbers(document, counts, length);
    json_close_array(&document->json);
}

static void write_spreads(struct document *document) {
    json_open_array(&document->json, "spreads");
    for (size_t id = 0; id < document->html->spreads.count; id++) {
        const struct spreads *spreads = document->html->spreads.items[id];
        if (!spreads)
            continue;
        json_open_array(&document->json, nullptr);
        put_text(document, syscall_by_id((enum syscall_id)id)->name);
        put_spread(document, spreads->durations);
        put_spread(document, spreads->sizes);
        json_close_array(&document->json);
    }
    json_close_array(&document->json);
}

static void write_memory(struct document *document) {
    const struct footprint *footprint = &document->html->footprint;
    struct json_writer *json = &document->json;
    json_open_array(json, "memory");
    for (size_t i = 0; i < footprint->count; i++) {
        json_open_array(json, nullptr);
        PUT_NUMBERS(document, footprint->snapshots[i].time, footprint->snapshots[i].highest);
        json_close_array(json);
    }
    json_close_array(json);

    struct links lines = {};
    for (size_t i = 0; i < footprint->peak.holding_count; i++) {
        const struct holding *holding = &footprint->peak.holdings[i];
        label line = label_site(&document->exporter->labels, holding->stack, SITE_LINE);
        links_add(&lines, (struct link){.to = line, .cost.bytes = holding->bytes});
    }
    AUTO_FREE uint32_t *order = links_ranked(&lines, WEIGHT_BYTES);
    json_open_array(json, "holdings");
    for (uint32_t i = 0; i < MIN(lines.count, MOST_HOLDINGS); i++) {
        json_open_array(json, nullptr);
        put_label(document, lines.items[order[i]].to);
        PUT_NUMBERS(document, lines.items[order[i]].cost.bytes);
        json_close_array(json);
    }
    json_close_array(json);
    links_free(&lines);
}

// A heap array that marks the `most` highest scores.
static bool *choose_highest(const uint64_t *scores, uint32_t count, uint32_t most) {
    AUTO_FREE uint32_t *order = rank_by_score(scores, count);
    bool *chosen = xcalloc(count, sizeof *chosen);
    for (uint32_t i = 0; i < MIN(count, most); i++)
        chosen[order[i]] = true;
    return chosen;
}

// Parents come first. A process whose parent is left out hangs from the nearest ancestor.
static void write_processes(struct document *document) {
    struct process *processes = document->html->processes.items;
    uint32_t count = (uint32_t)document->html->processes.count;
    AUTO_FREE uint64_t *lifetimes = xcalloc(count, sizeof *lifetimes);
    for (uint32_t i = 0; i < count; i++)
        if (processes[i].threads)
            lifetimes[i] = MIN(processes[i].end, document->wall) - processes[i].start + 1;
    AUTO_FREE bool *chosen = choose_highest(lifetimes, count, MOST_PROCESSES);
    json_open_array(&document->json, "processes");
    for (uint32_t i = 0; i < count; i++) {
        struct process *process = &processes[i];
        if (process->threads && process->parent != NO_PARENT && !chosen[process->parent])
            process->parent = processes[process->parent].parent;
        if (!process->threads || !chosen[i])
            continue;
        const struct party *party = &document->exporter->labels.parties[i];
        json_open_array(&document->json, nullptr);
        PUT_NUMBERS(document, i, process->parent, (uint64_t)party->pid, process->threads,
                    process->start, lifetimes[i] - 1, process->cost.calls, process->cost.bytes);
        put_text(document, party->name);
        put_text(document, process->command);
        put_status(document, process->finished, process->status);
        json_close_array(&document->json);
    }
    json_close_array(&document->json);
}

// The largest part that it has of the whole by any measure. No child's exceeds its parent's.
static uint64_t prominence(const struct cost *cost, const struct cost *total) {
    const uint64_t parts[] = {cost->time, cost->work_time, cost->calls, cost->bytes};
    const uint64_t wholes[] = {total->time, total->work_time, total->calls, total->bytes};
    double largest = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        largest = MAX(largest, (double)parts[i] / (double)MAX(wholes[i], 1));
    return (uint64_t)(MIN(largest, 1) * UINT32_MAX);
}

static void write_flame(struct document *document) {
    const struct routes *routes = &document->exporter->routes;
    struct cost total = routes_total(routes);
    struct links tree = {};
    links_grow_tree(&tree, routes);
    AUTO_FREE uint64_t *scores = xcalloc(tree.count, sizeof *scores);
    for (uint32_t i = 0; i < tree.count; i++)
        scores[i] = prominence(&tree.items[i].cost, &total);
    AUTO_FREE bool *chosen = choose_highest(scores, tree.count, MOST_FLAME_NODES);
    json_open_array(&document->json, "total");
    PUT_NUMBERS(document, total.time, total.work_time, total.calls, total.bytes, total.errors);
    json_close_array(&document->json);
    json_open_array(&document->json, "flame");
    for (uint32_t i = 0; i < tree.count; i++) {
        const struct link *node = &tree.items[i];
        if (!chosen[i])
            continue;
        json_open_array(&document->json, nullptr);
        put_text(document, routes_text(routes, node->to));
        PUT_NUMBERS(document, i, node->from, node->mark, node->cost.time, node->cost.work_time,
                    node->cost.calls, node->cost.bytes);
        json_close_array(&document->json);
    }
    json_close_array(&document->json);
    links_free(&tree);
}

static void write_lanes(struct document *document) {
    struct timeline *timeline = &document->html->timeline;
    struct json_writer *json = &document->json;
    timeline_trim(timeline, MOST_LANES);
    json_unsigned(json, "grain", timeline->grain);
    json_open_array(json, "lanes");
    for (size_t i = 0; i < timeline->lanes.count; i++) {
        const struct lane *lane = &timeline->lanes.items[i];
        const struct party *party = &document->exporter->labels.parties[i];
        if (!lane->exists || lane->dropped)
            continue;
        json_open_array(json, nullptr);
        put_text(document, party->name);
        PUT_NUMBERS(document, (uint64_t)party->pid, (uint64_t)party->tid, lane->start,
                    MIN(lane->end, document->wall), lane->calls);
        json_open_array(json, nullptr);
        for (size_t at = 0; at < lane->count; at++) {
            const struct span *span = &lane->spans[at];
            PUT_NUMBERS(document, span->start, span->end - span->start, span->time, span->calls,
                        span->activity);
            put_label(document, span->syscall);
            put_label(document, span->file);
            put_label(document, span->error);
        }
        json_close_array(json);
        json_close_array(json);
    }
    json_close_array(json);
}

void html_write_data(struct buffer *out, struct exporter *exporter, const struct event *end) {
    AUTO_BUFFER struct buffer texts = {};
    struct document document = {
        .json.out = out,
        .exporter = exporter,
        .html = exporter->state,
        .wall = exporter_elapsed(exporter, end->time),
        .text_list.out = &texts,
    };
    json_open_array(&document.text_list, nullptr);
    json_open_object(&document.json, nullptr);
    // The parts whose texts matter most come first.
    write_run(&document, end->run_end);
    write_profile(&document);
    write_table(&document, "calls", TABLE_CALLS);
    write_spreads(&document);
    write_memory(&document);
    write_table(&document, "files", TABLE_FILES);
    write_table(&document, "lines", TABLE_LINES);
    write_flame(&document);
    write_processes(&document);
    write_lanes(&document);
    json_close_array(&document.text_list);
    json_raw(&document.json, "texts", texts.data, texts.length);
    json_close_object(&document.json);
    interner_free(&document.texts);
    buffer_free(&document.scratch);
}
