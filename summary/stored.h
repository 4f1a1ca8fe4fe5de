// A summary as it is stored: the rows of one run, or their means over several.
//
// Rows are matched across runs, so their names leave out what changes by itself: pids, the numbers
// of pipes and sockets, and ephemeral ports.
#pragma once

#include "summary/groups.h"

enum { SUMMARY_FORMAT = 1 };

struct measure {
    double mean, variance;
};

enum quantity { QUANTITY_CALLS, QUANTITY_ERRORS, QUANTITY_SECONDS, QUANTITY_BYTES, QUANTITY_COUNT };
enum run_time { TIME_WALL, TIME_USER, TIME_SYSTEM, RUN_TIME_COUNT };

// Their names in JSON.
struct measure_name {
    const char *mean, *deviation;
};

extern const struct measure_name quantity_names[QUANTITY_COUNT], run_time_names[RUN_TIME_COUNT];

struct stored_row {
    struct measure of[QUANTITY_COUNT];
};

// Zero-initialised, it holds no runs.
struct stored {
    struct grouping grouping;
    uint32_t runs;
    struct measure times[RUN_TIME_COUNT];
    struct stored_row total;
    struct interner keys;
    struct stored_row *rows; // as many as there are keys
};

// Reads a JSON document into an empty summary, which needs freeing even after a failure. If the
// summary has a grouping already, rows are merged to those keys.
bool stored_read(struct stored *stored, const char *text, size_t length, struct error *error);

// The row with a text, or null, for each key. It is added if it is new.
struct stored_row *stored_row_named(struct stored *stored, const char *const *texts);
void stored_row_texts(const struct stored *stored, uint32_t row, const char **texts);
// A heap array of every row's number, in the given order.
uint32_t *stored_sorted(const struct stored *stored, enum group_order order);
// Takes the rows to vary independently.
void stored_row_add(struct stored_row *into, const struct stored_row *more);

// Gives both the same rows in the same order, with zeros where one had none.
void stored_align(struct stored *one, struct stored *other);
// Adds a summary of one more run.
void stored_add_run(struct stored *stored, struct stored *run);
void stored_free(struct stored *stored);

enum significance {
    SIGNIFICANCE_UNKNOWN, // a side has a single run
    WITHIN_NOISE,
    BEYOND_NOISE,
};

enum significance measure_significance(struct measure before, uint32_t runs_before,
                                       struct measure after, uint32_t runs_after);
