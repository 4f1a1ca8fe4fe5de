// What the web page gathers during a run. For this folder only.
#pragma once

#include "summary/groups.h"
#include "summary/report/export/exporter.h"
#include "summary/report/export/footprint.h"
#include "summary/report/export/timeline.h"

enum { NO_PARENT = INT32_MAX, POWERS_OF_TWO = 65, LONGEST_TEXT = 400 };

struct process {
    uint32_t parent; // a party, or NO_PARENT
    uint32_t threads;
    uint64_t start, end;
    struct cost cost;
    char *command; // of its last exec; null without one
    bool finished;
    int status;
};

// Counts by the number of significant bits.
struct spreads {
    uint64_t durations[POWERS_OF_TWO], sizes[POWERS_OF_TWO];
};

enum table { TABLE_CALLS, TABLE_FILES, TABLE_LINES, TABLE_COUNT };

struct html {
    struct sink *profile, *tables[TABLE_COUNT];
    struct timeline timeline;
    struct footprint footprint;
    DENSE_ARRAY(struct process) processes; // by party; only a process has threads
    DENSE_ARRAY(struct spreads *) spreads; // by syscall
};

// Appends the JSON document that the page's scripts draw.
void html_write_data(struct buffer *out, struct exporter *exporter, const struct event *end);
