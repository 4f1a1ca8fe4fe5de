#include "summary/stored.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

const struct measure_name quantity_names[] = {{"calls", "calls_stddev"},
                                              {"errors", "errors_stddev"},
                                              {"seconds", "seconds_stddev"},
                                              {"bytes", "bytes_stddev"}};
const struct measure_name run_time_names[] = {{"wall_seconds", "wall_seconds_stddev"},
                                              {"user_seconds", "user_seconds_stddev"},
                                              {"system_seconds", "system_seconds_stddev"}};

enum { FIRST_EPHEMERAL_PORT = 32768 }; // the kernel's default

// In "pipe:[71]", "UNIX-STREAM:[72->73,"/run/a"]", "TCP:[10.0.0.1:40112->10.0.0.2:80]",
// "/proc/74/a".
static bool changes_by_itself(const char *name, const char *number, size_t digits) {
    char before = number > name ? number[-1] : '\0';
    char after = number[digits];
    if (name[0] == '/')
        return strncmp(name, "/proc/", strlen("/proc/")) == 0 && before == '/' &&
               (number == name + strlen("/proc/") || strncmp(number - 5, "task/", 5) == 0);
    if (!after || !strchr("-,]", after) || !strstr(name, ":["))
        return false;
    return before == '[' || before == '>' ||
           (before == ':' && strtoul(number, nullptr, 10) >= FIRST_EPHEMERAL_PORT);
}

static void append_stable_file(struct buffer *out, const char *name) {
    for (const char *at = name; *at;) {
        size_t digits = strspn(at, "0123456789");
        size_t length = digits ? digits : strcspn(at, "0123456789");
        if (digits && changes_by_itself(name, at, digits))
            buffer_append_char(out, '*');
        else
            buffer_append(out, at, length);
        at += length;
    }
}

static struct stored_row *row_with_key(struct stored *stored, const struct buffer *key) {
    uint32_t count = stored->keys.count;
    uint32_t row = intern(&stored->keys, key->data, key->length);
    if (row == count)
        APPEND(stored->rows, count, (struct stored_row){});
    return &stored->rows[row];
}

// Each text in a key has a mark before it, unless it is null, and a NUL after it.
struct stored_row *stored_row_named(struct stored *stored, const char *const *texts) {
    AUTO_BUFFER struct buffer key = {};
    for (size_t i = 0; i < stored->grouping.count; i++) {
        if (texts[i])
            buffer_append_char(&key, '=');
        if (texts[i] && stored->grouping.keys[i] == GROUP_FILE)
            append_stable_file(&key, texts[i]);
        else if (texts[i])
            buffer_append_text(&key, texts[i]);
        buffer_append_char(&key, '\0');
    }
    return row_with_key(stored, &key);
}

void stored_row_texts(const struct stored *stored, uint32_t row, const char **texts) {
    const char *at = interned(&stored->keys, row);
    for (size_t i = 0; i < stored->grouping.count; i++, at += strlen(at) + 1)
        texts[i] = *at ? at + 1 : nullptr;
}

struct sorting {
    const struct stored *stored;
    enum group_order order;
};

static int compare_names(const struct stored *stored, uint32_t one, uint32_t other) {
    const char *a = interned(&stored->keys, one);
    const char *b = interned(&stored->keys, other);
    int order = 0;
    for (size_t i = 0; !order && i < stored->grouping.count; i++) {
        order = strcmp(a, b);
        a += strlen(a) + 1;
        b += strlen(b) + 1;
    }
    return order;
}

// The longest call is not stored, so the total time stands in for it.
static double figure_of(const struct stored_row *row, enum group_order order) {
    double calls = row->of[QUANTITY_CALLS].mean;
    switch (order) {
    case ORDER_CALLS:
        return calls;
    case ORDER_ERRORS:
        return row->of[QUANTITY_ERRORS].mean;
    case ORDER_BYTES:
        return row->of[QUANTITY_BYTES].mean;
    case ORDER_AVERAGE:
        return calls > 0 ? row->of[QUANTITY_SECONDS].mean / calls : 0;
    default:
        return row->of[QUANTITY_SECONDS].mean;
    }
}

static int compare_rows(const void *left, const void *right, void *context) {
    const struct sorting *sorting = context;
    const struct stored *stored = sorting->stored;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    if (sorting->order == ORDER_NAME)
        return compare_names(stored, a, b);
    double difference =
        figure_of(&stored->rows[b], sorting->order) - figure_of(&stored->rows[a], sorting->order);
    return (difference > 0) - (difference < 0);
}

uint32_t *stored_sorted(const struct stored *stored, enum group_order order) {
    uint32_t *rows = xcalloc(stored->keys.count, sizeof *rows);
    for (uint32_t row = 0; row < stored->keys.count; row++)
        rows[row] = row;
    qsort_r(rows, stored->keys.count, sizeof *rows, compare_rows, &(struct sorting){stored, order});
    return rows;
}

void stored_row_add(struct stored_row *into, const struct stored_row *more) {
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        into->of[quantity].mean += more->of[quantity].mean;
        into->of[quantity].variance += more->of[quantity].variance;
    }
}

void stored_align(struct stored *one, struct stored *other) {
    const char *texts[GROUP_KEY_COUNT] = {};
    for (uint32_t row = 0; row < other->keys.count; row++) {
        stored_row_texts(other, row, texts);
        stored_row_named(one, texts);
    }
    struct stored aligned = *other;
    aligned.keys = (struct interner){};
    aligned.rows = nullptr;
    for (uint32_t row = 0; row < one->keys.count; row++) {
        stored_row_texts(one, row, texts);
        struct stored_row figures = *stored_row_named(other, texts);
        *stored_row_named(&aligned, texts) = figures;
    }
    struct stored unaligned = *other;
    *other = aligned;
    stored_free(&unaligned);
}

// Welford's method, for the variance of a sample.
static void add_value(struct measure *measure, uint32_t runs_before, double value) {
    double distance = value - measure->mean;
    measure->mean += distance / (runs_before + 1);
    if (runs_before)
        measure->variance =
            (measure->variance * (runs_before - 1) + distance * (value - measure->mean)) /
            runs_before;
}

static void add_row(struct stored_row *row, uint32_t runs_before, const struct stored_row *run) {
    for (enum quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        add_value(&row->of[quantity], runs_before, run->of[quantity].mean);
}

void stored_add_run(struct stored *stored, struct stored *run) {
    stored->grouping = run->grouping;
    stored_align(stored, run);
    for (uint32_t row = 0; row < stored->keys.count; row++)
        add_row(&stored->rows[row], stored->runs, &run->rows[row]);
    add_row(&stored->total, stored->runs, &run->total);
    for (enum run_time time = 0; time < RUN_TIME_COUNT; time++)
        add_value(&stored->times[time], stored->runs, run->times[time].mean);
    stored->runs++;
}

void stored_free(struct stored *stored) {
    interner_free(&stored->keys);
    free(stored->rows);
    stored->rows = nullptr;
}

// Student's t for 95%, two-sided. The fit is within 2% from one degree of freedom up.
static double critical_t(double freedom) {
    return 1.96 + 2.4 / freedom + 3 / pow(freedom, 2) + 5.35 / pow(freedom, 4);
}

// Welch's test. Machines drift between one set of runs and the next, so small changes never count.
enum significance measure_significance(struct measure before, uint32_t runs_before,
                                       struct measure after, uint32_t runs_after) {
    static const double least_change = 0.05;
    if (runs_before < 2 || runs_after < 2)
        return SIGNIFICANCE_UNKNOWN;
    double change = fabs(after.mean - before.mean);
    if (change <= least_change * before.mean)
        return WITHIN_NOISE;
    double a = before.variance / runs_before;
    double b = after.variance / runs_after;
    if (a + b <= 0)
        return BEYOND_NOISE;
    double freedom = pow(a + b, 2) / (a * a / (runs_before - 1) + b * b / (runs_after - 1));
    return change > critical_t(freedom) * sqrt(a + b) ? BEYOND_NOISE : WITHIN_NOISE;
}
