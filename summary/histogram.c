#include "summary/histogram.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

// Each power of two has STEPS buckets. The last bucket starts at three days, in nanoseconds.
enum { STEP_BITS = 4, STEPS = 1 << STEP_BITS, BUCKETS = 45 * STEPS };

static uint16_t bucket_of(uint64_t value) {
    unsigned shift = 63 - STEP_BITS - (unsigned)__builtin_clzll(value | STEPS);
    return (uint16_t)MIN(shift * STEPS + (value >> shift), BUCKETS - 1);
}

static uint64_t bucket_start(unsigned bucket) {
    return bucket < STEPS ? bucket : (uint64_t)(STEPS + bucket % STEPS) << (bucket / STEPS - 1);
}

// Null once the values are no longer listed one by one.
static const uint16_t *listed(const struct histogram *histogram) {
    if (histogram->count > HISTOGRAM_SOME)
        return nullptr;
    return histogram->count > HISTOGRAM_FEW ? histogram->some : histogram->few;
}

static void add_to_counts(const struct histogram *histogram, uint64_t counts[BUCKETS]) {
    const uint16_t *list = listed(histogram);
    for (size_t i = 0; list && i < histogram->count; i++)
        counts[list[i]]++;
    for (size_t i = 0; !list && i < BUCKETS; i++)
        counts[i] += histogram->buckets[i];
}

static void stop_listing(struct histogram *histogram) {
    uint64_t *buckets = xcalloc(BUCKETS, sizeof *buckets);
    add_to_counts(histogram, buckets);
    histogram_free(histogram);
    histogram->buckets = buckets;
}

static void add_bucket(struct histogram *histogram, uint16_t bucket) {
    uint64_t count = histogram->count;
    if (count >= HISTOGRAM_SOME) {
        if (UNLIKELY(count == HISTOGRAM_SOME))
            stop_listing(histogram);
        histogram->buckets[bucket]++;
    } else if (count < HISTOGRAM_FEW) {
        histogram->few[count] = bucket;
    } else {
        if (count == HISTOGRAM_FEW)
            histogram->some =
                memcpy(xcalloc(count, sizeof bucket), histogram->few, sizeof histogram->few);
        histogram->some = grow_for_append(histogram->some, count, sizeof bucket);
        histogram->some[count] = bucket;
    }
    histogram->count = count + 1;
}

void histogram_add(struct histogram *histogram, uint64_t value) {
    add_bucket(histogram, bucket_of(value));
}

void histogram_merge(struct histogram *into, const struct histogram *more) {
    const uint16_t *list = listed(more);
    for (size_t i = 0; list && i < more->count; i++)
        add_bucket(into, list[i]);
    if (list)
        return;
    uint64_t count = into->count + more->count;
    if (listed(into))
        stop_listing(into);
    add_to_counts(more, into->buckets);
    into->count = count;
}

// Sorts by insertion, since most lists are very short.
static unsigned few_at_rank(const struct histogram *histogram, uint64_t rank) {
    uint16_t sorted[HISTOGRAM_FEW] = {};
    for (size_t i = 0; i < histogram->count; i++) {
        size_t at = i;
        for (; at && sorted[at - 1] > histogram->few[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = histogram->few[i];
    }
    return sorted[rank - 1];
}

static unsigned bucket_at_rank(const struct histogram *histogram, uint64_t rank) {
    if (histogram->count <= HISTOGRAM_FEW)
        return few_at_rank(histogram, rank);
    uint64_t counts[BUCKETS] = {};
    add_to_counts(histogram, counts);
    unsigned bucket = 0;
    for (; counts[bucket] < rank; bucket++)
        rank -= counts[bucket];
    return bucket;
}

uint64_t histogram_percentile(const struct histogram *histogram, unsigned percent) {
    uint64_t rank = howmany(histogram->count * percent, 100);
    if (!rank)
        return 0;
    unsigned bucket = bucket_at_rank(histogram, rank);
    return (bucket_start(bucket) + bucket_start(bucket + 1)) / 2;
}

void histogram_free(struct histogram *histogram) {
    if (histogram->count > HISTOGRAM_FEW)
        free(histogram->some);
    *histogram = (struct histogram){};
}
