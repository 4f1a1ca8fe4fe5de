#include "summary/report/export/export.h"

#include "base/alloc.h"
#include "summary/report/export/exporter.h"

#include <fcntl.h>
#include <stdlib.h>

static const struct format *const formats[] = {
    [EXPORT_HTML] = &html_format,     [EXPORT_PERFETTO] = &perfetto_format,
    [EXPORT_FOLDED] = &folded_format, [EXPORT_CALLGRIND] = &callgrind_format,
    [EXPORT_DOT] = &dot_format,       [EXPORT_MASSIF] = &massif_format,
};

const struct keyword export_keywords[] = {{"html", EXPORT_HTML},
                                          {"perfetto", EXPORT_PERFETTO},
                                          {"folded", EXPORT_FOLDED},
                                          {"callgrind", EXPORT_CALLGRIND},
                                          {"dot", EXPORT_DOT},
                                          {"massif", EXPORT_MASSIF},
                                          {}};

// In the order of the enum.
const struct keyword weight_keywords[] = {
    {"time", WEIGHT_TIME}, {"calls", WEIGHT_CALLS}, {"bytes", WEIGHT_BYTES}, {}};

bool export_parse(struct export_request *request, const char *text, struct error *error) {
    const char *colon = strchr(text, ':');
    if (!colon || !colon[1])
        return fail(error, "'%s' is not FORMAT:FILE, as in html:run.html", text);
    AUTO_FREE char *name = xstrndup(text, (size_t)(colon - text));
    unsigned format = 0;
    bool valid = parse_keyword(name, export_keywords, &format, error);
    *request = (struct export_request){format, colon + 1};
    return valid;
}

bool weight_parse(enum weight *weight, const char *text, struct error *error) {
    unsigned value = 0;
    bool valid = parse_keyword(text, weight_keywords, &value, error);
    *weight = value;
    return valid;
}

const char *weight_name(enum weight weight) {
    return weight_keywords[weight].name;
}

bool export_is_weighted(enum export_format format) {
    return formats[format]->weighted;
}

struct detail export_needs(enum export_format format, const struct export_options *options) {
    struct detail needs = formats[format]->needs;
    needs.string_limit = needs.memory ? options->style.decoding.string_limit : 0;
    return needs;
}

struct cost exporter_cost(const struct exporter *exporter, const struct call *call) {
    return (struct cost){
        .calls = 1,
        .errors = call_errno(call) != 0,
        .time = counted_time(&exporter->counting, call),
        .bytes = call_bytes(call),
    };
}

void exporter_add_route(struct exporter *exporter, const struct event *event, bool counted) {
    if (!counted)
        return;
    struct cost cost = exporter_cost(exporter, event->call);
    routes_add(&exporter->routes, event->call, &cost);
}

static void exporter_consume(struct sink *sink, const struct event *event) {
    struct exporter *exporter = CONTAINER_OF(sink, struct exporter, sink);
    struct writer *writer = &exporter->writer;
    if (UNLIKELY(event->kind == EVENT_RUN_START)) {
        exporter->run = event->run;
        writer->fd = open_for_output(writer->name, O_TRUNC);
        if (writer->fd < 0)
            writer_fail(writer);
    }
    bool counted = counting_takes(&exporter->counting, event);
    if (!counted)
        labels_follow(&exporter->labels, event);
    exporter->format->consume(exporter, event, counted);
    if (UNLIKELY(event->kind == EVENT_RUN_END))
        exporter->format->finish(exporter, event);
    writer_flush_if_full(writer);
}

static bool exporter_flush(struct sink *sink) {
    return writer_flush(&CONTAINER_OF(sink, struct exporter, sink)->writer);
}

static bool exporter_close(struct sink *sink) {
    struct exporter *exporter = CONTAINER_OF(sink, struct exporter, sink);
    bool succeeded = writer_close(&exporter->writer);
    if (exporter->format->release)
        exporter->format->release(exporter->state);
    free(exporter->state);
    routes_free(&exporter->routes);
    labels_free(&exporter->labels);
    free(exporter);
    return succeeded;
}

struct sink *export_open(const struct export_request *request,
                         const struct export_options *options) {
    struct exporter *exporter = NEW(struct exporter);
    *exporter = (struct exporter){
        .sink = {exporter_consume, exporter_flush, exporter_close},
        .format = formats[request->format],
        .options = *options,
        .writer = {.fd = -1, .name = request->path},
        .counting.overhead = options->overhead,
        .routes.labels = &exporter->labels,
        .state = xcalloc(1, formats[request->format]->state_size),
    };
    return &exporter->sink;
}
