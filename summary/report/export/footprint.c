#include "summary/report/export/footprint.h"

#include "base/alloc.h"
#include "summary/call_kinds.h"

#include <search.h>
#include <stdlib.h>

// The page size is that of the machine that was traced.
enum { TRACED_PAGE_SIZE = 4096, FIRST_INTERVAL = 1000, DETAIL_SPACING = 10 };

struct range {
    uint64_t start, end;
    size_t site;
};

struct address_space {
    void *ranges;           // a tsearch tree
    uint64_t program_break; // 0 if unknown
    uint32_t tasks;
};

struct footprint_site {
    struct holding now;
    // What it held at peak number `peak_number`, noted at its first change since. So a new peak
    // costs nothing.
    uint64_t peak_number, at_peak;
};

// Ranges that overlap are equal.
static int compare_ranges(const void *left, const void *right) {
    const struct range *a = left;
    const struct range *b = right;
    return a->end <= b->start ? -1 : a->start >= b->end;
}

static void adjust(struct footprint *footprint, size_t index, int64_t change) {
    struct footprint_site *site = &footprint->sites.items[index];
    if (site->peak_number != footprint->peak_number)
        *site = (struct footprint_site){site->now, footprint->peak_number, site->now.bytes};
    site->now.bytes += (uint64_t)change;
    footprint->bytes += (uint64_t)change;
}

static void insert(struct address_space *space, struct range range) {
    if (range.start < range.end)
        tsearch(memcpy(NEW(struct range), &range, sizeof range), &space->ranges, compare_ranges);
}

static void unmap(struct footprint *footprint, struct address_space *space, struct range gone) {
    for (struct range **found;
         gone.start < gone.end && (found = tfind(&gone, &space->ranges, compare_ranges));) {
        AUTO_FREE struct range *old = *found;
        tdelete(old, &space->ranges, compare_ranges);
        uint64_t overlap = MIN(old->end, gone.end) - MAX(old->start, gone.start);
        adjust(footprint, old->site, (int64_t)-overlap);
        insert(space, (struct range){old->start, gone.start, old->site});
        insert(space, (struct range){gone.end, old->end, old->site});
    }
}

static void map(struct footprint *footprint, struct address_space *space, struct range range,
                const struct stack *stack) {
    if (range.start >= range.end)
        return;
    unmap(footprint, space, range);
    range.site = stack ? (size_t)stack->id + 1 : 0;
    DENSE_AT(footprint->sites, range.site)->now.stack = stack;
    adjust(footprint, range.site, (int64_t)(range.end - range.start));
    insert(space, range);
}

static void empty_space(struct footprint *footprint, struct address_space *space) {
    unmap(footprint, space, (struct range){.end = UINT64_MAX});
    space->program_break = 0;
}

static struct range pages(uint64_t start, uint64_t length) {
    return (struct range){.start = start, .end = roundup(start + length, TRACED_PAGE_SIZE)};
}

static void move_break(struct footprint *footprint, struct address_space *space,
                       const struct call *call, uint64_t now) {
    // Only exec moves it unasked, and --trace may have left exec out.
    if (!call->args[0] && space->program_break && space->program_break != now)
        empty_space(footprint, space);
    uint64_t before = space->program_break ? space->program_break : now;
    unmap(footprint, space, (struct range){.start = now, .end = before});
    map(footprint, space, (struct range){.start = before, .end = now}, call->stack);
    space->program_break = now;
}

static void follow_call(struct footprint *footprint, struct address_space *space,
                        const struct call *call) {
    const uint64_t *args = call->args;
    uint64_t result = call->abi == ABI_32 ? (uint32_t)call->result : (uint64_t)call->result;
    enum syscall_id id = call->syscall->id;
    if (call_maps(call)) {
        map(footprint, space, pages(result, args[1]), call->stack);
    } else if (id == SYSCALL_munmap) {
        unmap(footprint, space, pages(args[0], args[1]));
    } else if (id == SYSCALL_mremap) {
        if (!(args[3] & MREMAP_DONTUNMAP))
            unmap(footprint, space, pages(args[0], args[1]));
        map(footprint, space, pages(result, args[2]), call->stack);
    } else if (id == SYSCALL_brk) {
        move_break(footprint, space, call, result);
    } else if (call_executes(call)) {
        empty_space(footprint, space);
    }
}

static void list_holdings(const struct footprint *footprint, struct memory_snapshot *snapshot) {
    for (size_t i = 0; i < footprint->sites.count; i++) {
        const struct footprint_site *site = &footprint->sites.items[i];
        struct holding holding = site->now;
        if (snapshot == &footprint->peak && site->peak_number == footprint->peak_number)
            holding.bytes = site->at_peak;
        if (holding.bytes)
            APPEND(snapshot->holdings, snapshot->holding_count, holding);
    }
}

static void take_snapshot(struct footprint *footprint, uint64_t time) {
    struct memory_snapshot *snapshot = &footprint->snapshots[footprint->count];
    *snapshot = (struct memory_snapshot){time, footprint->bytes, .highest = footprint->highest};
    footprint->highest = footprint->bytes;
    if (footprint->count++ % DETAIL_SPACING == 0)
        list_holdings(footprint, snapshot);
}

static void halve_snapshots(struct footprint *footprint) {
    struct memory_snapshot *snapshots = footprint->snapshots;
    for (size_t i = 1; i < MEMORY_MOST_SNAPSHOTS / 2; i++) {
        snapshots[2 * i].highest = MAX(snapshots[2 * i].highest, snapshots[2 * i - 1].highest);
        snapshots[i] = snapshots[2 * i];
        if (i % DETAIL_SPACING) {
            free(snapshots[i].holdings);
            snapshots[i].holdings = nullptr;
            snapshots[i].holding_count = 0;
        }
    }
    footprint->highest = MAX(footprint->highest, snapshots[MEMORY_MOST_SNAPSHOTS - 1].highest);
    footprint->count = MEMORY_MOST_SNAPSHOTS / 2;
    footprint->interval *= 2;
}

static void catch_up(struct footprint *footprint, uint64_t time) {
    while (footprint->count <= time / footprint->interval) {
        take_snapshot(footprint, footprint->count * footprint->interval);
        if (footprint->count == MEMORY_MOST_SNAPSHOTS)
            halve_snapshots(footprint);
    }
}

// A child starts with its parent's break.
static void start_task(struct footprint *footprint, const struct labels *labels,
                       const struct task *task) {
    uint32_t process = parties_of(labels, task).process;
    struct address_space *space = DENSE_AT(footprint->spaces, process);
    const struct task_parties *creator = space->tasks++ ? nullptr : creator_of(labels, task);
    if (creator)
        space->program_break = footprint->spaces.items[creator->process].program_break;
}

static bool changes_memory(const struct event *event) {
    return event->kind == EVENT_TASK_END ||
           (event->kind == EVENT_CALL && call_succeeded(event->call) &&
            (event->call->syscall->classes & (CLASS_MEMORY | CLASS_PROCESS)));
}

void footprint_follow(struct footprint *footprint, const struct labels *labels,
                      const struct event *event) {
    uint64_t time = event->time - MIN(event->time, footprint->start);
    if (event->kind == EVENT_RUN_START) {
        footprint->start = event->run->start;
        footprint->interval = FIRST_INTERVAL;
    } else if (event->kind == EVENT_TASK_START) {
        start_task(footprint, labels, event->task);
    } else if (event->kind == EVENT_RUN_END) {
        catch_up(footprint, time);
        take_snapshot(footprint, time);
        list_holdings(footprint, &footprint->peak);
    }
    if (!changes_memory(event))
        return;
    catch_up(footprint, time);
    struct address_space *space = &footprint->spaces.items[parties_of(labels, event->task).process];
    if (event->kind == EVENT_CALL)
        follow_call(footprint, space, event->call);
    else if (--space->tasks == 0 && event->task_end.reason != TASK_DETACHED)
        empty_space(footprint, space);
    footprint->highest = MAX(footprint->highest, footprint->bytes);
    if (footprint->bytes > footprint->peak.bytes) {
        footprint->peak = (struct memory_snapshot){time, .bytes = footprint->bytes};
        footprint->peak_number++;
    }
}

void footprint_free(struct footprint *footprint) {
    for (size_t i = 0; i < footprint->spaces.count; i++)
        tdestroy(footprint->spaces.items[i].ranges, free);
    for (size_t i = 0; i < footprint->count; i++)
        free(footprint->snapshots[i].holdings);
    free(footprint->peak.holdings);
    free(footprint->spaces.items);
    free(footprint->sites.items);
}
