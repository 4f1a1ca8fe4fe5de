// Finds which of many address ranges, which may nest, holds an address.
#pragma once

#include "base/common.h"

struct range {
    uint64_t start, end;
    uint64_t value;
    uint64_t reach; // the greatest end so far; set by ranges_sort
};

struct ranges {
    struct range *items;
    size_t count;
};

void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, uint64_t value);
void ranges_sort(struct ranges *ranges);
// The range that starts last among those that hold `address` and come before `before`, which may be
// Null. Null if there is none.
const struct range *ranges_find(const struct ranges *ranges, uint64_t address,
                                const struct range *before);
