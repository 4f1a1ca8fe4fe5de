#include "tracer/patch/rings.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "tracer/patch/record.h"
#include "tracer/patch/slots.h"
#include "tracer/report.h"
#include "tracer/threads.h"

constexpr uint64_t SHORTEST_PACE = 50 * NS_PER_US;
constexpr uint64_t LONGEST_PACE = 32 * NS_PER_MS;
constexpr size_t MANY_RINGS = 256;

// A ring, and the time of the next thing in it.
struct cursor {
    uint64_t key;
    uint64_t progress, origin;
    struct thread *thread;
    struct recorder_thread *slot;
};

// Stamps up to `now` are due. Nothing that has been published can be later than `latest`.
struct horizon {
    uint64_t now, latest;
};

static void give_up_on(struct thread *thread) {
    thread->recorder.damaged = thread->space->patches.refused = true;
    thread->recorder.opened = false;
    call_abandon(thread, CALL_UNFINISHED);
    explain(thread, LIMIT_RING_DAMAGED);
    // At the stop its recorder is switched off.
    thread_interrupt(thread);
}

static bool open_cursor(struct thread *thread, struct cursor *cursor) {
    if (thread->recorder.damaged || thread->stop.active)
        return false;
    struct recorder_thread *slot = slot_of(thread);
    uint64_t progress = __atomic_load_n(&slot->progress, __ATOMIC_ACQUIRE);
    // The origin moves only while the ring is empty.
    *cursor = (struct cursor){0, progress, __atomic_load_n(&slot->origin, __ATOMIC_RELAXED), thread,
                              slot};
    uint64_t waiting = (cursor->progress & ~PROGRESS_ENTERED) - thread->recorder.consumed;
    if (waiting > RING_SIZE || slot->consumed != thread->recorder.consumed) {
        give_up_on(thread);
        return false;
    }
    thread->tracer->fast.most_drained = MAX(thread->tracer->fast.most_drained, waiting);
    return cursor->progress != thread->recorder.consumed;
}

static uint64_t finished_bytes(const struct cursor *cursor) {
    return (cursor->progress & ~PROGRESS_ENTERED) - cursor->thread->recorder.consumed;
}

static const struct record *next_record(const struct cursor *cursor) {
    return record_at(cursor->slot, cursor->thread->recorder.consumed - cursor->origin);
}

// Sets the key. False if nothing more is due.
static inline bool peek(struct cursor *cursor, struct horizon horizon) {
    const struct thread_recorder *recorder = &cursor->thread->recorder;
    if (!finished_bytes(cursor) && (recorder->opened || !(cursor->progress & PROGRESS_ENTERED)))
        return false;
    const volatile struct record *record = next_record(cursor);
    cursor->key = recorder->opened ? record->end : record->start;
    if (UNLIKELY(cursor->key > horizon.latest))
        cursor->key = horizon.now;
    return cursor->key <= horizon.now;
}

// Takes everything up to `limit` from one ring. False if nothing more is due there.
static bool advance(struct cursor *cursor, struct horizon horizon, uint64_t limit) {
    struct thread *thread = cursor->thread;
    struct thread_recorder *recorder = &thread->recorder;
    uint64_t published = recorder->consumed;
    bool more = true;
    while (more && cursor->key <= limit) {
        const struct record *record = next_record(cursor);
        __builtin_prefetch((const char *)record + (size_t)8 * CACHE_LINE);
        bool sound = recorder->opened ? record_read_exit(thread, record, finished_bytes(cursor))
                                      : record_read_entry(thread, record);
        more = sound && peek(cursor, horizon);
        if (UNLIKELY(!sound))
            give_up_on(thread);
        // The program writes on while we read.
        if (UNLIKELY(recorder->consumed - published > RING_SIZE / 16))
            __atomic_store_n(&cursor->slot->consumed, published = recorder->consumed,
                             __ATOMIC_RELEASE);
    }
    if (recorder->opened)
        call_announce(thread);
    if (!more || recorder->consumed != published)
        __atomic_store_n(&cursor->slot->consumed, recorder->consumed, __ATOMIC_RELEASE);
    return more;
}

static void sift_down(struct cursor *heap, size_t count, size_t at) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].key < heap[child].key;
        if (heap[at].key <= heap[child].key)
            return;
        struct cursor parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

static void merge(struct cursor *heap, size_t count, struct horizon horizon) {
    for (size_t i = count / 2; i-- > 0;)
        sift_down(heap, count, i);
    while (count) {
        uint64_t limit = horizon.now;
        for (size_t child = 1; child <= 2 && child < count; child++)
            limit = MIN(limit, heap[child].key);
        if (!advance(&heap[0], horizon, limit))
            heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
}

// A call's entry is published before it runs. So whatever caused anything that is stamped before
// `now` is in sight by the time that the rings are read, and comes first.
void rings_drain(struct tracer *tracer) {
    struct fast_path *fast = &tracer->fast;
    if (!fast->recording_count) {
        report_time(tracer, monotonic_ns());
        return;
    }
    if (fast->cursor_capacity < fast->recording_count) {
        fast->cursor_capacity = 2 * fast->recording_count;
        fast->cursors = xreallocarray(fast->cursors, fast->cursor_capacity, sizeof *fast->cursors);
    }
    ticks_update(&fast->clock);
    size_t open = 0;
    for (size_t i = 0; i < fast->recording_count; i++)
        open += open_cursor(fast->recording[i], &fast->cursors[open]);
    struct horizon horizon = {fast->clock.latest.ticks, read_ticks_in_order()};
    size_t due = 0;
    for (size_t i = 0; i < open; i++)
        if (peek(&fast->cursors[i], horizon))
            fast->cursors[due++] = fast->cursors[i];
    merge(fast->cursors, due, horizon);
    report_time(tracer, fast->clock.latest.ns);
}

void ring_finish(struct thread *thread) {
    const struct horizon everything = {NEVER, NEVER};
    struct cursor cursor;
    if (thread->recorder.has_slot && open_cursor(thread, &cursor) && peek(&cursor, everything))
        advance(&cursor, everything, NEVER);
}

bool ring_withdraw_entry(struct thread *thread) {
    struct thread_recorder *recorder = &thread->recorder;
    uint64_t progress =
        __atomic_fetch_and(&slot_of(thread)->progress, ~PROGRESS_ENTERED, __ATOMIC_RELAXED);
    if (!recorder->opened || progress != (recorder->consumed | PROGRESS_ENTERED))
        return false;
    recorder->opened = false;
    thread->tracer->statistics.recorded -= !recorder->detoured;
    return true;
}

uint64_t rings_pace(struct tracer *tracer) {
    struct fast_path *fast = &tracer->fast;
    if (fast->most_drained > RING_SIZE / 2)
        fast->drain_interval = 0;
    else if (fast->most_drained > RING_SIZE / 4)
        fast->drain_interval /= 2;
    else if (fast->most_drained < RING_SIZE / 8)
        fast->drain_interval += fast->drain_interval / 4;
    fast->most_drained = 0;
    // Looking at this many idle rings would otherwise take a hundredth of a CPU.
    uint64_t longest = fast->recording_count > MANY_RINGS ? 2 * LONGEST_PACE : LONGEST_PACE;
    return fast->drain_interval = MIN(MAX(fast->drain_interval, SHORTEST_PACE), longest);
}
