// Costs by a pair of numbers: the edges of a graph, or the nodes of a tree. Zero-initialise to
// start.
#pragma once

#include "summary/report/export/routes.h"

struct link {
    uint32_t from, to;
    uint32_t mark; // the caller's own, and part of the key
    struct cost cost;
};

struct links {
    struct interner keys;
    struct link *items; // in order of first use
    uint32_t count;
};

// In a tree, `from` is the parent's index, or this.
enum { TREE_TOP = INT32_MAX };

// Returns the link's index.
uint32_t links_add(struct links *links, struct link link);
// A tree in which `to` is a function's name and `mark` its kind, and each cost includes all below.
void links_grow_tree(struct links *links, const struct routes *routes);
// A heap array of the indexes, the heaviest first.
uint32_t *links_ranked(const struct links *links, enum weight weight);
void links_free(struct links *links);
