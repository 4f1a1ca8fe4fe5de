#include "summary/interner.h"

#include "base/alloc.h"

#include <stdlib.h>

struct interner_slot {
    uint32_t hash; // 0 if the slot is free
    uint32_t id;
};

enum { FIRST_SLOT_COUNT = 64 };

static uint64_t mix(uint64_t hash, uint64_t word) {
    __uint128_t product = (__uint128_t)(hash ^ word) * UINT64_C(0xd6e8feb86659fd93);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint32_t hash_bytes(const char *bytes, size_t length) {
    uint64_t hash = ~(uint64_t)length;
    size_t at = 0;
    for (uint32_t word; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        hash = mix(hash, word);
    }
    for (; at < length; at++)
        hash = mix(hash, (uint8_t)bytes[at]);
    return (uint32_t)hash | UINT32_C(1) << 31;
}

static void grow(struct interner *interner) {
    size_t old_count = interner->slots ? (size_t)interner->mask + 1 : 0;
    size_t count = MAX(2 * old_count, FIRST_SLOT_COUNT);
    struct interner_slot *slots = xcalloc(count, sizeof *slots);
    for (size_t i = 0; i < old_count; i++) {
        if (!interner->slots[i].hash)
            continue;
        size_t at = interner->slots[i].hash;
        while (slots[at & (count - 1)].hash)
            at++;
        slots[at & (count - 1)] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->mask = (uint32_t)(count - 1);
}

static bool holds(const struct interner *interner, uint32_t id, const void *bytes, size_t length) {
    const char *entry = interned(interner, id);
    return entry + length + 1 == interner->bytes.data + interner->ends[id] &&
           memcmp(entry, bytes, length) == 0;
}

// The entry's slot, or the free one where it belongs.
static inline struct interner_slot *find_slot(const struct interner *interner, uint32_t hash,
                                              const void *bytes, size_t length) {
    for (uint32_t at = hash;; at++) {
        struct interner_slot *slot = &interner->slots[at & interner->mask];
        if (!slot->hash || (slot->hash == hash && holds(interner, slot->id, bytes, length)))
            return slot;
    }
}

uint32_t intern(struct interner *interner, const void *bytes, size_t length) {
    if (UNLIKELY(interner->count >= interner->mask / 4 * 3))
        grow(interner);
    uint32_t hash = hash_bytes(bytes, length);
    struct interner_slot *slot = find_slot(interner, hash, bytes, length);
    if (!slot->hash) {
        *slot = (struct interner_slot){hash, interner->count};
        buffer_append(&interner->bytes, bytes, length);
        buffer_append_char(&interner->bytes, '\0');
        APPEND(interner->ends, interner->count, interner->bytes.length);
    }
    return slot->id;
}

bool interner_has(const struct interner *interner, const void *bytes, size_t length) {
    return interner->count && find_slot(interner, hash_bytes(bytes, length), bytes, length)->hash;
}

void interner_free(struct interner *interner) {
    buffer_free(&interner->bytes);
    free(interner->ends);
    free(interner->slots);
    *interner = (struct interner){};
}
