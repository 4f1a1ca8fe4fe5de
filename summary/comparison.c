#include "summary/comparison.h"

#include <math.h>
#include <stdlib.h>

static double change_in(const struct comparison *comparison, uint32_t row, enum quantity quantity) {
    return fabs(comparison->after->rows[row].of[quantity].mean -
                comparison->before->rows[row].of[quantity].mean);
}

static bool counts_changed(const struct comparison *comparison, uint32_t row) {
    return change_in(comparison, row, QUANTITY_CALLS) +
               change_in(comparison, row, QUANTITY_ERRORS) +
               change_in(comparison, row, QUANTITY_BYTES) >=
           0.5;
}

static int compare_changes(const void *left, const void *right, void *context) {
    const struct comparison *comparison = context;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    if (counts_changed(comparison, a) != counts_changed(comparison, b))
        return counts_changed(comparison, a) ? -1 : 1;
    double difference =
        change_in(comparison, b, QUANTITY_SECONDS) - change_in(comparison, a, QUANTITY_SECONDS);
    return (difference > 0) - (difference < 0);
}

struct comparison comparison_make(struct stored *before, struct stored *after) {
    stored_align(before, after);
    struct comparison comparison = {before, after, stored_sorted(before, ORDER_NAME)};
    qsort_r(comparison.order, before->keys.count, sizeof *comparison.order, compare_changes,
            &comparison);
    return comparison;
}

void comparison_free(struct comparison *comparison) {
    free(comparison->order);
}
