// A run in the formats of other tools, or as a web page.
#pragma once

#include "base/parse.h"
#include "output/text_call.h"

enum export_format {
    EXPORT_HTML,
    EXPORT_PERFETTO,
    EXPORT_FOLDED,
    EXPORT_CALLGRIND,
    EXPORT_DOT,
    EXPORT_MASSIF,
};

enum weight { WEIGHT_TIME, WEIGHT_CALLS, WEIGHT_BYTES };

extern const struct keyword export_keywords[], weight_keywords[];

struct export_request {
    enum export_format format;
    const char *path;
};

struct export_options {
    enum weight weight;
    uint64_t overhead; // nanoseconds that come off each call's time
    bool filtered;     // options keep some calls from the sink
    struct text_style style;
};

// "FORMAT:FILE". The result points into `text`.
bool export_parse(struct export_request *request, const char *text, struct error *error);
bool weight_parse(enum weight *weight, const char *text, struct error *error);
bool export_is_weighted(enum export_format format);
struct detail export_needs(enum export_format format, const struct export_options *options);

// The file is created when the run starts, and is whole after EVENT_RUN_END.
struct sink *export_open(const struct export_request *request,
                         const struct export_options *options);
