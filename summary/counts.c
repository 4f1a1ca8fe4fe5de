#include "summary/counts.h"

#include "base/alloc.h"
#include "summary/call_kinds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uthash.h>

struct large_number {
    uint64_t number;
    struct tally tally;
    UT_hash_handle hh;
};

struct counts {
    struct sink sink;
    struct counting counting;
    struct large_number *large_numbers[ABI_COUNT];
    struct tally tallies[ABI_COUNT][SYSCALL_NUMBER_LIMIT];
};

// Out of line, so that the usual call does not pay for the hash's registers.
NEVER_INLINE static struct tally *large_number_tally(struct large_number **table, uint64_t number) {
    struct large_number *entry;
    HASH_FIND(hh, *table, &number, sizeof number, entry);
    if (!entry) {
        entry = NEW(struct large_number);
        entry->number = number;
        HASH_ADD(hh, *table, number, sizeof entry->number, entry);
    }
    return &entry->tally;
}

static void count_call(struct counts *counts, const struct call *call) {
    struct tally *tally = LIKELY(call->number < SYSCALL_NUMBER_LIMIT)
                              ? &counts->tallies[call->abi][call->number]
                              : large_number_tally(&counts->large_numbers[call->abi], call->number);
    uint64_t duration = counted_time(&counts->counting, call);
    tally->shortest = tally->calls ? MIN(tally->shortest, duration) : duration;
    tally->longest = MAX(tally->longest, duration);
    tally->total += duration;
    tally->calls++;
    tally->errors += call_errno(call) != 0;
}

static void counts_consume(struct sink *sink, const struct event *event) {
    struct counts *counts = CONTAINER_OF(sink, struct counts, sink);
    if (counting_takes(&counts->counting, event))
        count_call(counts, event->call);
}

static bool counts_close(struct sink *sink) {
    struct counts *counts = CONTAINER_OF(sink, struct counts, sink);
    for (enum abi abi = 0; abi < ABI_COUNT; abi++) {
        struct large_number *entry = counts->large_numbers[abi];
        HASH_CLEAR(hh, counts->large_numbers[abi]);
        while (entry) {
            struct large_number *next = entry->hh.next;
            free(entry);
            entry = next;
        }
    }
    free(counts);
    return true;
}

struct sink *counts_open(uint64_t overhead) {
    struct counts *counts = NEW(struct counts);
    counts->sink = (struct sink){.consume = counts_consume, .close = counts_close};
    counts->counting.overhead = overhead;
    return &counts->sink;
}

static struct count_row make_row(enum abi abi, uint64_t number, const struct tally *tally) {
    struct count_row row = {.number = number, .tally = *tally};
    const char *name = syscall_by_number(abi, number)->name;
    if (name)
        snprintf(row.name, sizeof row.name, "%s", name);
    else
        snprintf(row.name, sizeof row.name, "syscall_%#" PRIx64, number);
    return row;
}

struct count_row *counts_rows(struct sink *counts, enum abi abi, size_t *count) {
    const struct counts *self = CONTAINER_OF(counts, struct counts, sink);
    struct count_row *rows = nullptr;
    *count = 0;
    for (uint64_t number = 0; number < SYSCALL_NUMBER_LIMIT; number++)
        if (self->tallies[abi][number].calls)
            APPEND(rows, *count, make_row(abi, number, &self->tallies[abi][number]));
    for (const struct large_number *entry = self->large_numbers[abi]; entry; entry = entry->hh.next)
        APPEND(rows, *count, make_row(abi, entry->number, &entry->tally));
    return rows;
}
