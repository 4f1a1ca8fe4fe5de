// Folded stacks: "thread;outer;inner;syscall WEIGHT".
#include "base/alloc.h"
#include "summary/report/export/escape.h"
#include "summary/report/export/exporter.h"
#include "summary/report/export/links.h"

#include <inttypes.h>

static void write_stack(struct exporter *exporter, const struct links *tree, uint32_t leaf) {
    struct buffer *out = &exporter->writer.buffer;
    AUTO_FREE uint32_t *names = nullptr;
    size_t count = 0;
    for (uint32_t node = leaf; node != TREE_TOP; node = tree->items[node].from)
        APPEND(names, count, tree->items[node].to);
    while (count--) {
        append_escaped(out, routes_text(&exporter->routes, names[count]), ";");
        buffer_append_char(out, count ? ';' : ' ');
    }
}

static void folded_finish(struct exporter *exporter, const struct event *) {
    struct links tree = {};
    links_grow_tree(&tree, &exporter->routes);
    for (uint32_t node = 0; node < tree.count; node++) {
        uint64_t weight = cost_weight(&tree.items[node].cost, exporter->options.weight);
        if (tree.items[node].mark != FUNCTION_SYSCALL || !weight)
            continue;
        write_stack(exporter, &tree, node);
        buffer_printf(&exporter->writer.buffer, "%" PRIu64 "\n", weight);
        writer_flush_if_full(&exporter->writer);
    }
    links_free(&tree);
}

const struct format folded_format = {
    .needs = {.stacks = true},
    .weighted = true,
    .consume = exporter_add_route,
    .finish = folded_finish,
};
