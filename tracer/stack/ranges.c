#include "tracer/stack/ranges.h"

#include "base/alloc.h"

#include <stdlib.h>

void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, uint64_t value) {
    // Linkers leave the ranges of discarded functions at address 0.
    if (start != 0 && start < end)
        APPEND(ranges->items, ranges->count,
               (struct range){.start = start, .end = end, .value = value});
}

static int compare_starts(const void *left, const void *right) {
    const struct range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void ranges_sort(struct ranges *ranges) {
    if (ranges->count)
        qsort(ranges->items, ranges->count, sizeof(struct range), compare_starts);
    uint64_t reach = 0;
    for (size_t i = 0; i < ranges->count; i++)
        ranges->items[i].reach = reach = MAX(reach, ranges->items[i].end);
}

const struct range *ranges_find(const struct ranges *ranges, uint64_t address,
                                const struct range *before) {
    size_t low = 0, high = before ? (size_t)(before - ranges->items) : ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low > 0 && ranges->items[low - 1].reach > address; low--)
        if (ranges->items[low - 1].end > address)
            return &ranges->items[low - 1];
    return nullptr;
}
