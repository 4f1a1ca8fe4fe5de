// The call graph for Graphviz, cut down to what fits on a page.
#include "base/alloc.h"
#include "summary/ranking.h"
#include "summary/report/export/escape.h"
#include "summary/report/export/exporter.h"
#include "summary/report/export/links.h"
#include "summary/report/units.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_FUNCTIONS = 34,
    MOST_NAMELESS = 6,
    MOST_SYSCALLS = 12,
    MOST_TASKS = 8,
    MOST_EDGES = 80,
    NAME_WIDTH = 48
};
static const double least_share = 0.005;

struct node {
    struct cost cost;
    uint32_t last_route; // counted from 1, so that recursion adds a route's cost only once
    bool shown;
    bool has_caller, has_callee; // among the edges drawn so far
};

struct graph {
    struct exporter *exporter;
    const struct routes *routes;
    struct cost total;
    struct node *nodes; // by function, and then `other`
    uint32_t other;     // stands for the syscalls that are not shown
    struct links edges; // `mark` is set where functions in between are left out
};

static uint64_t weight_of(const struct graph *graph, const struct cost *cost) {
    return cost_weight(cost, graph->exporter->options.weight);
}

static double share_of(const struct graph *graph, const struct cost *cost) {
    return (double)weight_of(graph, cost) / (double)MAX(weight_of(graph, &graph->total), 1);
}

static bool first_visit(struct node *node, uint32_t route) {
    bool first = node->last_route != route + 1;
    node->last_route = route + 1;
    return first;
}

// A function with one caller and one callee says less than one where routes part or meet.
static uint64_t *score_functions(struct graph *graph) {
    enum { CORRIDOR_PENALTY = 20 };
    struct links pairs = {};
    for (uint32_t i = 0; i < graph->routes->count; i++) {
        const struct route *route = &graph->routes->items[i];
        for (size_t step = 0; step < route->length; step++) {
            uint32_t function = route->steps[step].function;
            if (first_visit(&graph->nodes[function], i))
                cost_add(&graph->nodes[function].cost, &route->cost);
            if (step)
                links_add(&pairs, (struct link){route->steps[step - 1].function, function,
                                                .cost = route->cost});
        }
    }
    uint64_t *scores = xcalloc(graph->other, sizeof *scores);
    for (uint32_t i = 0; i < pairs.count; i++) {
        bool matters = share_of(graph, &pairs.items[i].cost) >= least_share;
        scores[pairs.items[i].from] += matters;
        scores[pairs.items[i].to] += matters;
    }
    for (uint32_t id = 0; id < graph->other; id++) {
        enum function_kind kind = routes_function(graph->routes, id).kind;
        bool corridor = scores[id] <= 2;
        scores[id] = weight_of(graph, &graph->nodes[id].cost);
        if (corridor && kind == FUNCTION_CODE)
            scores[id] = howmany(scores[id], CORRIDOR_PENALTY);
        if (corridor && kind == FUNCTION_NAMELESS)
            scores[id] = 0;
        graph->nodes[id].last_route = 0;
    }
    links_free(&pairs);
    return scores;
}

static void choose_nodes(struct graph *graph) {
    unsigned room[] = {[FUNCTION_TASK] = MOST_TASKS,
                       [FUNCTION_CODE] = MOST_FUNCTIONS,
                       [FUNCTION_NAMELESS] = MOST_NAMELESS,
                       [FUNCTION_SYSCALL] = MOST_SYSCALLS};
    AUTO_FREE uint64_t *scores = score_functions(graph);
    AUTO_FREE uint32_t *order = rank_by_score(scores, graph->other);
    for (uint32_t i = 0; i < graph->other; i++) {
        struct node *node = &graph->nodes[order[i]];
        enum function_kind kind = routes_function(graph->routes, order[i]).kind;
        node->shown = room[kind] && scores[order[i]] && share_of(graph, &node->cost) >= least_share;
        room[kind] -= node->shown;
        if (kind == FUNCTION_SYSCALL && !node->shown)
            cost_add(&graph->nodes[graph->other].cost, &node->cost);
    }
    graph->nodes[graph->other].shown = graph->nodes[graph->other].cost.calls;
}

static void add_edges(struct graph *graph, uint32_t index) {
    const struct route *route = &graph->routes->items[index];
    size_t previous = SIZE_MAX;
    for (size_t step = 0; step < route->length; step++) {
        uint32_t to = route->steps[step].function;
        if (!graph->nodes[to].shown && step + 1 == route->length)
            to = graph->other;
        if (!graph->nodes[to].shown)
            continue;
        if (first_visit(&graph->nodes[to], index) && previous != SIZE_MAX)
            links_add(&graph->edges, (struct link){route->steps[previous].function, to,
                                                   previous + 1 != step, route->cost});
        previous = step;
    }
}

static void append_quoted(struct buffer *out, const char *text, size_t width) {
    AUTO_BUFFER struct buffer scratch = {};
    AUTO_BUFFER struct buffer escaped = {};
    append_escaped(&escaped, shortened(text, width, &scratch), "");
    for (const char *at = buffer_text(&escaped); *at; at++) {
        if (*at == '"' || *at == '\\')
            buffer_append_char(out, '\\');
        buffer_append_char(out, *at);
        if (*at == '&') // Graphviz expands entities in any label
            buffer_append_text(out, "amp;");
    }
}

static struct figure format_weight(const struct graph *graph, const struct cost *cost) {
    enum weight weight = graph->exporter->options.weight;
    return weight == WEIGHT_TIME    ? format_time(cost->time)
           : weight == WEIGHT_BYTES ? format_size(cost->bytes)
                                    : format_count(cost->calls);
}

static void write_node(struct graph *graph, uint32_t id) {
    static const char *const looks[] = {
        [FUNCTION_TASK] = "shape=folder, style=filled, fillcolor=\"0.35 %.2f 0.95\"",
        [FUNCTION_CODE] = "fillcolor=\"0.10 %.2f 1\"",
        [FUNCTION_NAMELESS] = "fillcolor=\"0.10 %.2f 0.85\"",
        [FUNCTION_SYSCALL] = "shape=ellipse, fillcolor=\"0.58 %.2f 1\"",
    };
    struct buffer *out = &graph->exporter->writer.buffer;
    const struct cost *cost = &graph->nodes[id].cost;
    struct function function = id == graph->other ? (struct function){.kind = FUNCTION_SYSCALL}
                                                  : routes_function(graph->routes, id);
    double share = share_of(graph, cost);
    buffer_printf(out, "  n%" PRIu32 " [label=\"", id);
    append_quoted(out,
                  id == graph->other ? "other calls" : routes_text(graph->routes, function.name),
                  NAME_WIDTH);
    buffer_printf(out, "\\n%s (%.1f%%)\", tooltip=\"%" PRIu64 " calls, %" PRIu64 " errors\", ",
                  format_weight(graph, cost).text, 100 * share, cost->calls, cost->errors);
    buffer_printf(out, looks[function.kind], 0.08 + 0.5 * share);
    buffer_append_text(out, "];\n");
}

// The heaviest edges, and whichever others keep a node from floating.
static void write_edges(struct graph *graph) {
    const struct links *edges = &graph->edges;
    AUTO_FREE uint32_t *order = links_ranked(edges, graph->exporter->options.weight);
    for (uint32_t i = 0; i < edges->count; i++) {
        const struct link *edge = &edges->items[order[i]];
        struct node *from = &graph->nodes[edge->from];
        struct node *to = &graph->nodes[edge->to];
        double share = share_of(graph, &edge->cost);
        if ((i >= MOST_EDGES || share < least_share) && from->has_callee && to->has_caller)
            continue;
        from->has_callee = to->has_caller = true;
        buffer_printf(&graph->exporter->writer.buffer,
                      "  n%" PRIu32 " -> n%" PRIu32 " [label=\" %s\", penwidth=%.1f%s];\n",
                      edge->from, edge->to, format_weight(graph, &edge->cost).text, 1 + 4 * share,
                      edge->mark ? ", style=dashed" : "");
    }
}

static void dot_finish(struct exporter *exporter, const struct event *) {
    const struct routes *routes = &exporter->routes;
    struct buffer *out = &exporter->writer.buffer;
    AUTO_FREE struct node *nodes = xcalloc((size_t)routes->functions.count + 1, sizeof *nodes);
    struct graph graph = {exporter, routes, routes_total(routes), nodes,
                          .other = routes->functions.count};
    choose_nodes(&graph);
    for (uint32_t i = 0; i < routes->count; i++)
        add_edges(&graph, i);

    AUTO_FREE char *command = command_text(exporter->run->command);
    buffer_append_text(out,
                       "digraph trapline {\n  graph [labelloc=t, fontname=Helvetica, label=\"");
    append_quoted(out, command, (size_t)2 * NAME_WIDTH);
    buffer_printf(out,
                  "\\n%s calls, by %s\", ranksep=0.3];\n"
                  "  node [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11];\n"
                  "  edge [color=gray40, fontname=Helvetica, fontsize=9];\n",
                  format_count(graph.total.calls).text, weight_name(exporter->options.weight));
    for (uint32_t id = 0; id <= graph.other; id++)
        if (nodes[id].shown)
            write_node(&graph, id);
    write_edges(&graph);
    buffer_append_text(out, "}\n");
    links_free(&graph.edges);
}

const struct format dot_format = {
    .needs = {.stacks = true},
    .weighted = true,
    .consume = exporter_add_route,
    .finish = dot_finish,
};
