#include "summary/report/export/links.h"

#include "base/alloc.h"
#include "summary/ranking.h"

#include <stdlib.h>

uint32_t links_add(struct links *links, struct link link) {
    const uint32_t key[] = {link.from, link.to, link.mark};
    uint32_t index = intern(&links->keys, key, sizeof key);
    if (index == links->count)
        APPEND(links->items, links->count, link);
    else
        cost_add(&links->items[index].cost, &link.cost);
    return index;
}

void links_grow_tree(struct links *links, const struct routes *routes) {
    for (uint32_t i = 0; i < routes->count; i++) {
        const struct route *route = &routes->items[i];
        uint32_t node = TREE_TOP;
        for (size_t step = 0; step < route->length; step++) {
            struct function function = routes_function(routes, route->steps[step].function);
            node = links_add(links, (struct link){node, function.name, function.kind, route->cost});
        }
    }
}

uint32_t *links_ranked(const struct links *links, enum weight weight) {
    AUTO_FREE uint64_t *scores = xcalloc(links->count, sizeof *scores);
    for (uint32_t i = 0; i < links->count; i++)
        scores[i] = cost_weight(&links->items[i].cost, weight);
    return rank_by_score(scores, links->count);
}

void links_free(struct links *links) {
    interner_free(&links->keys);
    free(links->items);
}
