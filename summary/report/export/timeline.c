#include "summary/report/export/timeline.h"

#include "base/alloc.h"
#include "summary/ranking.h"

#include <stdlib.h>

enum { MOST_SPANS = 60000, SPANS_PER_LANE = 8, FIRST_GRAIN = 1000 };

struct lane *timeline_start_lane(struct timeline *timeline, uint32_t party) {
    struct lane *lane = DENSE_AT(timeline->lanes, party);
    lane->exists = true;
    timeline->lane_count++;
    return lane;
}

static bool absorb(struct span *into, const struct span *next, uint64_t grain) {
    uint64_t end = MAX(into->end, next->end);
    if (!grain || end - into->start > grain)
        return false;
    struct span sum = next->lead > into->lead ? *next : *into;
    bool agree = into->syscall == next->syscall && into->activity == next->activity;
    sum.lead = agree ? into->lead + next->lead : sum.lead - MIN(into->lead, next->lead);
    sum.start = into->start;
    sum.end = end;
    sum.calls = into->calls + next->calls;
    sum.time = into->time + next->time;
    *into = sum;
    return true;
}

static void coarsen(struct timeline *timeline) {
    while (timeline->span_count > MAX(MOST_SPANS, SPANS_PER_LANE * timeline->lane_count)) {
        // All ones at last, which merges everything.
        timeline->grain = MAX(2 * timeline->grain + 1, FIRST_GRAIN);
        for (size_t party = 0; party < timeline->lanes.count; party++) {
            struct lane *lane = &timeline->lanes.items[party];
            size_t kept = 0;
            for (size_t i = 0; i < lane->count; i++)
                if (!kept || !absorb(&lane->spans[kept - 1], &lane->spans[i], timeline->grain))
                    lane->spans[kept++] = lane->spans[i];
            timeline->span_count -= lane->count - kept;
            lane->count = kept;
        }
    }
}

void timeline_add(struct timeline *timeline, uint32_t party, const struct span *span) {
    struct lane *lane = &timeline->lanes.items[party];
    lane->calls += span->calls;
    if (lane->count && absorb(&lane->spans[lane->count - 1], span, timeline->grain))
        return;
    APPEND(lane->spans, lane->count, *span);
    timeline->span_count++;
    coarsen(timeline);
}

void timeline_trim(struct timeline *timeline, size_t most) {
    uint32_t count = (uint32_t)timeline->lanes.count;
    AUTO_FREE uint64_t *scores = xcalloc(count, sizeof *scores);
    for (uint32_t i = 0; i < count; i++)
        scores[i] = timeline->lanes.items[i].exists + timeline->lanes.items[i].calls;
    AUTO_FREE uint32_t *order = rank_by_score(scores, count);
    for (; timeline->lane_count > most; timeline->lane_count--) {
        struct lane *lane = &timeline->lanes.items[order[timeline->lane_count - 1]];
        timeline->span_count -= lane->count;
        lane->count = 0;
        lane->dropped = true;
    }
    coarsen(timeline);
}

void timeline_free(struct timeline *timeline) {
    for (size_t party = 0; party < timeline->lanes.count; party++)
        free(timeline->lanes.items[party].spans);
    free(timeline->lanes.items);
}
