#include "summary/ranking.h"

#include "base/alloc.h"

struct ranked {
    uint64_t score;
    uint32_t number;
};

static uint8_t digit_of(struct ranked item, unsigned shift) {
    return (uint8_t)(~item.score >> shift);
}

static void sort_by_digit(const struct ranked *from, struct ranked *to, uint32_t count,
                          unsigned shift) {
    uint32_t starts[UINT8_MAX + 2] = {};
    for (uint32_t i = 0; i < count; i++)
        starts[digit_of(from[i], shift) + 1]++;
    for (size_t digit = 1; digit <= UINT8_MAX; digit++)
        starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        to[starts[digit_of(from[i], shift)]++] = from[i];
}

// A radix sort, since qsort would take as long as the run of a program that touches a file per
// call.
uint32_t *rank_by_score(const uint64_t *scores, uint32_t count) {
    AUTO_FREE struct ranked *items = xcalloc(count, sizeof *items);
    AUTO_FREE struct ranked *spare = xcalloc(count, sizeof *spare);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (struct ranked){scores[i], i};
        bits |= scores[i];
    }
    for (unsigned shift = 0; shift < 64 && bits >> shift; shift += 8) {
        struct ranked *sorted = spare;
        sort_by_digit(items, sorted, count, shift);
        spare = items;
        items = sorted;
    }
    uint32_t *order = xcalloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = items[i].number;
    return order;
}
