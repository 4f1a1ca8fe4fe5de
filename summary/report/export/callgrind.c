// The callgrind format. Each syscall is a function, and only those have a cost of their own.
#include "base/alloc.h"
#include "summary/report/export/escape.h"
#include "summary/report/export/exporter.h"
#include "summary/report/export/links.h"

#include <inttypes.h>
#include <stdlib.h>

struct graph {
    struct exporter *exporter;
    // `from` is a function, and `to` how often it is further out on the stack. As in callgrind's
    // own files, each level of a recursion is a node, so that no inclusive cost counts twice.
    struct links nodes;
    struct links calls; // between nodes; `mark` is the line
    DENSE_ARRAY(bool) named_objects, named_files, named_nodes;
};

static void add_route(struct graph *graph, const struct route *route, uint32_t *levels) {
    uint32_t caller = 0;
    for (size_t i = 0; i < route->length; i++) {
        uint32_t function = route->steps[i].function;
        struct cost own = i + 1 == route->length ? route->cost : (struct cost){};
        uint32_t node =
            links_add(&graph->nodes, (struct link){function, levels[function]++, .cost = own});
        if (i)
            links_add(&graph->calls,
                      (struct link){caller, node, route->steps[i - 1].line, route->cost});
        caller = node;
    }
    for (size_t i = 0; i < route->length; i++)
        levels[route->steps[i].function] = 0;
}

// A name is spelled out once, and known by its number afterwards. True the first time.
static bool write_name(struct buffer *out, const char *field, uint32_t id, bool *named,
                       const char *name) {
    buffer_printf(out, "%s=(%" PRIu32 ")", field, id + 1);
    if (*named)
        return false;
    buffer_append_char(out, ' ');
    append_escaped(out, *name ? name : "???", "#"); // callgrind_annotate takes # for a comment
    return *named = true;
}

static void write_position(struct graph *graph, uint32_t node, bool called) {
    static const char *const prefixes[] = {[FUNCTION_TASK] = "thread ",
                                           [FUNCTION_CODE] = "",
                                           [FUNCTION_NAMELESS] = "",
                                           [FUNCTION_SYSCALL] = "syscall "};
    const struct routes *routes = &graph->exporter->routes;
    struct buffer *out = &graph->exporter->writer.buffer;
    struct function function = routes_function(routes, graph->nodes.items[node].from);
    write_name(out, called ? "cob" : "ob", function.object,
               DENSE_AT(graph->named_objects, function.object),
               routes_text(routes, function.object));
    write_name(out, called ? "\ncfi" : "\nfl", function.file,
               DENSE_AT(graph->named_files, function.file), routes_text(routes, function.file));
    AUTO_FREE char *name =
        xasprintf("%s%s", prefixes[function.kind], routes_text(routes, function.name));
    uint32_t level = graph->nodes.items[node].to;
    if (write_name(out, called ? "\ncfn" : "\nfn", node, DENSE_AT(graph->named_nodes, node),
                   name) &&
        level)
        buffer_printf(out, "'%" PRIu32, level + 1);
    buffer_append_char(out, '\n');
}

// Viewers sort by the first event, so the chosen weight leads.
static enum weight weight_at(const struct graph *graph, unsigned position) {
    return (graph->exporter->options.weight + position) % (WEIGHT_BYTES + 1);
}

static void write_cost(struct graph *graph, const struct cost *cost) {
    struct writer *writer = &graph->exporter->writer;
    for (unsigned i = 0; i <= WEIGHT_BYTES; i++)
        buffer_printf(&writer->buffer, " %" PRIu64, cost_weight(cost, weight_at(graph, i)));
    buffer_printf(&writer->buffer, " %" PRIu64 "\n", cost->errors);
    writer_flush_if_full(writer);
}

static void write_header(struct graph *graph) {
    static const char *const events[] = {
        [WEIGHT_TIME] = "Nanoseconds", [WEIGHT_CALLS] = "Calls", [WEIGHT_BYTES] = "Bytes"};
    struct buffer *out = &graph->exporter->writer.buffer;
    AUTO_FREE char *command = command_text(graph->exporter->run->command);
    buffer_append_text(out, "# callgrind format\nversion: 1\ncreator: trapline\ncmd: ");
    append_escaped(out, command, "#");
    buffer_printf(
        out, "\npositions: line\nevents: %s %s %s Errors\nsummary:", events[weight_at(graph, 0)],
        events[weight_at(graph, 1)], events[weight_at(graph, 2)]);
    struct cost total = routes_total(&graph->exporter->routes);
    write_cost(graph, &total);
}

static int compare_callers(const void *left, const void *right) {
    const struct link *a = left;
    const struct link *b = right;
    return a->from < b->from ? -1 : a->from > b->from;
}

static void write_nodes(struct graph *graph) {
    struct buffer *out = &graph->exporter->writer.buffer;
    if (graph->calls.count)
        qsort(graph->calls.items, graph->calls.count, sizeof(struct link), compare_callers);
    for (uint32_t node = 0, next = 0; node < graph->nodes.count; node++) {
        buffer_append_char(out, '\n');
        write_position(graph, node, false);
        if (graph->nodes.items[node].cost.calls) {
            buffer_append_char(out, '0');
            write_cost(graph, &graph->nodes.items[node].cost);
        }
        for (; next < graph->calls.count && graph->calls.items[next].from == node; next++) {
            const struct link *call = &graph->calls.items[next];
            write_position(graph, call->to, true);
            buffer_printf(out, "calls=%" PRIu64 " 0\n%" PRIu32, call->cost.calls, call->mark);
            write_cost(graph, &call->cost);
        }
    }
}

static void callgrind_finish(struct exporter *exporter, const struct event *) {
    const struct routes *routes = &exporter->routes;
    struct graph graph = {.exporter = exporter};
    AUTO_FREE uint32_t *levels = xcalloc(routes->functions.count, sizeof *levels);
    for (uint32_t i = 0; i < routes->count; i++)
        add_route(&graph, &routes->items[i], levels);
    write_header(&graph);
    write_nodes(&graph);
    links_free(&graph.nodes);
    links_free(&graph.calls);
    free(graph.named_objects.items);
    free(graph.named_files.items);
    free(graph.named_nodes.items);
}

const struct format callgrind_format = {
    .needs = {.stacks = true},
    .weighted = true,
    .consume = exporter_add_route,
    .finish = callgrind_finish,
};
