// What the formats share. For this folder only.
#pragma once

#include "output/writer.h"
#include "summary/call_kinds.h"
#include "summary/labels.h"
#include "summary/report/export/export.h"
#include "summary/report/export/routes.h"

struct exporter {
    struct sink sink;
    const struct format *format;
    struct export_options options;
    struct writer writer;
    const struct run *run;
    struct counting counting;
    struct labels labels;
    struct routes routes;
    void *state; // the format's own, zeroed at first
};

struct format {
    struct detail needs;
    bool weighted;
    size_t state_size;
    // Sees every event. `counted` marks a call that summaries count.
    void (*consume)(struct exporter *exporter, const struct event *event, bool counted);
    void (*finish)(struct exporter *exporter, const struct event *end);
    void (*release)(void *state); // may be null
};

extern const struct format html_format, perfetto_format, folded_format, callgrind_format,
    dot_format, massif_format;

// A `consume` that adds each counted call to `routes`.
void exporter_add_route(struct exporter *exporter, const struct event *event, bool counted);
struct cost exporter_cost(const struct exporter *exporter, const struct call *call);

static inline uint64_t exporter_elapsed(const struct exporter *exporter, uint64_t time) {
    return time - MIN(time, exporter->run->start);
}

const char *weight_name(enum weight weight);
