// Massif's format: snapshots of mapped memory, some with a tree of the code that mapped it.
#include "base/alloc.h"
#include "summary/report/export/escape.h"
#include "summary/report/export/exporter.h"
#include "summary/report/export/footprint.h"
#include "summary/report/export/links.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_DEPTH = 40, THRESHOLD_PERCENT = 1 };

struct tree {
    struct buffer *out;
    struct links nodes; // innermost frames on top; `to` is a location and `mark` its frame
    DENSE_ARRAY(const struct location *) locations;
    uint32_t *largest_first;
    uint64_t threshold;
};

static void add_holding(struct tree *tree, const struct holding *holding) {
    uint32_t node = TREE_TOP;
    uint32_t length = 0;
    for (uint32_t depth = 0; holding->stack && depth < holding->stack->depth; depth++) {
        const struct location *location = holding->stack->locations[depth];
        *DENSE_AT(tree->locations, location->id) = location;
        for (uint32_t frame = 0; frame < location->frame_count && length++ < MOST_DEPTH; frame++)
            node = links_add(&tree->nodes,
                             (struct link){node, location->id, frame, {.bytes = holding->bytes}});
    }
}

static void append_frame(struct buffer *out, const struct location *location, uint32_t index) {
    const struct source_frame *frame = &location->frames[index];
    const char *function = frame->function ? frame->function : "???";
    AUTO_FREE char *text =
        frame->file ? xasprintf("%s (%s:%" PRIu32 ")", function, basename(frame->file), frame->line)
                    : xasprintf("%s (in %s)", function, location->object ? location->object : "?");
    buffer_printf(out, "0x%" PRIX64 ": ", location->offset);
    append_escaped(out, text, "#%"); // ms_print takes them for a comment and a printf directive
}

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_DEPTH deep
static void write_node(struct tree *tree, uint32_t node, uint64_t bytes, int depth) {
    const struct link *nodes = tree->nodes.items;
    AUTO_FREE uint32_t *large = nullptr;
    size_t large_count = 0;
    size_t small_count = 0;
    uint64_t small_bytes = 0;
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        uint32_t child = tree->largest_first[i];
        if (nodes[child].from == node && nodes[child].cost.bytes >= tree->threshold) {
            APPEND(large, large_count, child);
        } else if (nodes[child].from == node) {
            small_count++;
            small_bytes += nodes[child].cost.bytes;
        }
    }
    buffer_printf(tree->out, "%*sn%zu: %" PRIu64 " ", depth, "", large_count + (small_count > 0),
                  bytes);
    if (node == TREE_TOP)
        buffer_append_text(tree->out, "(page allocation syscalls) mmap/mremap/brk");
    else
        append_frame(tree->out, tree->locations.items[nodes[node].to], nodes[node].mark);
    buffer_append_char(tree->out, '\n');
    for (size_t i = 0; i < large_count; i++)
        write_node(tree, large[i], nodes[large[i]].cost.bytes, depth + 1);
    if (small_count)
        buffer_printf(tree->out,
                      "%*s n0: %" PRIu64 " in %zu place%s below massif's threshold (%d.00%%)\n",
                      depth, "", small_bytes, small_count, small_count > 1 ? "s, all" : ",",
                      THRESHOLD_PERCENT);
}

static void write_tree(struct buffer *out, const struct memory_snapshot *snapshot) {
    struct tree tree = {out, .threshold = snapshot->bytes / 100 * THRESHOLD_PERCENT};
    for (size_t i = 0; i < snapshot->holding_count; i++)
        add_holding(&tree, &snapshot->holdings[i]);
    tree.largest_first = links_ranked(&tree.nodes, WEIGHT_BYTES);
    write_node(&tree, TREE_TOP, snapshot->bytes, 0);
    links_free(&tree.nodes);
    free((void *)tree.locations.items);
    free(tree.largest_first);
}

static void write_snapshot(struct writer *writer, size_t number,
                           const struct memory_snapshot *snapshot, bool peak) {
    buffer_printf(&writer->buffer,
                  "#-----------\nsnapshot=%zu\n#-----------\ntime=%" PRIu64 "\nmem_heap_B=%" PRIu64
                  "\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=%s\n",
                  number, snapshot->time / NS_PER_MS, snapshot->bytes,
                  peak                 ? "peak"
                  : snapshot->holdings ? "detailed"
                                       : "empty");
    if (peak || snapshot->holdings)
        write_tree(&writer->buffer, snapshot);
    writer_flush_if_full(writer);
}

static void massif_finish(struct exporter *exporter, const struct event *) {
    const struct footprint *footprint = exporter->state;
    struct writer *writer = &exporter->writer;
    AUTO_FREE char *command = command_text(exporter->run->command);
    buffer_append_text(&writer->buffer, "desc: --pages-as-heap=yes --time-unit=ms\ncmd: ");
    append_escaped(&writer->buffer, command, "#");
    buffer_append_text(&writer->buffer, "\ntime_unit: ms\n");
    size_t number = 0;
    bool peak_due = footprint->peak.bytes;
    for (size_t i = 0; i < footprint->count; i++) {
        const struct memory_snapshot *snapshot = &footprint->snapshots[i];
        bool last = i + 1 == footprint->count;
        if (peak_due && (last || snapshot->time > footprint->peak.time)) {
            write_snapshot(writer, number++, &footprint->peak, true);
            peak_due = false;
        }
        if (i == 0 || last || snapshot->holdings ||
            snapshot->time / NS_PER_MS != snapshot[-1].time / NS_PER_MS)
            write_snapshot(writer, number++, snapshot, false);
    }
}

static void massif_consume(struct exporter *exporter, const struct event *event, bool) {
    footprint_follow(exporter->state, &exporter->labels, event);
}

static void massif_release(void *state) {
    footprint_free(state);
}

const struct format massif_format = {
    .needs = {.stacks = true},
    .state_size = sizeof(struct footprint),
    .consume = massif_consume,
    .finish = massif_finish,
    .release = massif_release,
};
