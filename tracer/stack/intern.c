// Gives each distinct stack and location one object, and announces it.
#include "base/alloc.h"
#include "tracer/stack/code_map.h"

#include <stdlib.h>

struct stack_entry {
    uint64_t hash;
    struct stack *stack;
    uint32_t count;
    uint64_t words[];
};

static uint64_t hash_words(const uint64_t *words, uint32_t count) {
    // The multiplications are independent of each other, so they overlap.
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++)
        hash = (hash << 7 | hash >> 57) + words[i] * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// The slot that holds the words, or else the empty one where they belong.
static struct stack_entry **find_slot(const struct stack_table *table, uint64_t hash,
                                      const uint64_t *words, uint32_t count) {
    for (uint64_t i = hash;; i++) {
        struct stack_entry **slot = &table->slots[i & (table->capacity - 1)];
        const struct stack_entry *entry = *slot;
        if (!entry || (entry->hash == hash && entry->count == count &&
                       memcmp(entry->words, words, count * sizeof *words) == 0))
            return slot;
    }
}

static void grow(struct stack_table *table) {
    struct stack_table old = *table;
    table->capacity = MAX(64, 2 * old.capacity);
    table->slots = xcalloc(table->capacity, sizeof(struct stack_entry *));
    for (size_t i = 0; i < old.capacity; i++) {
        struct stack_entry *entry = old.slots[i];
        if (entry)
            *find_slot(table, entry->hash, entry->words, entry->count) = entry;
    }
    free(old.slots);
}

// A new entry has no stack yet.
static struct stack_entry *find_or_add(struct stack_table *table, const uint64_t *words,
                                       uint32_t count) {
    if (UNLIKELY(2 * table->count >= table->capacity))
        grow(table);
    uint64_t hash = hash_words(words, count);
    struct stack_entry **slot = find_slot(table, hash, words, count);
    if (UNLIKELY(!*slot)) {
        *slot = xcalloc(1, sizeof(struct stack_entry) + count * sizeof *words);
        (*slot)->hash = hash;
        (*slot)->count = count;
        memcpy((*slot)->words, words, count * sizeof *words);
        table->count++;
    }
    return *slot;
}

void stack_table_clear(struct stack_table *table) {
    for (size_t i = 0; i < table->capacity; i++)
        free(table->slots[i]);
    free(table->slots);
    *table = (struct stack_table){};
}

struct stack_store *stack_store_new(struct sink *sink) {
    struct stack_store *store = NEW(struct stack_store);
    store->sink = sink;
    return store;
}

void stack_store_omit_libc_lines(struct stack_store *store) {
    store->catalog.omit_libc_lines = true;
}

void stack_store_free(struct stack_store *store) {
    if (!store)
        return;
    for (size_t i = 0; i < store->stacks.capacity; i++)
        if (store->stacks.slots[i])
            free(store->stacks.slots[i]->stack);
    stack_table_clear(&store->stacks);
    catalog_free(&store->catalog);
    free(store);
}

static const struct location *locate(struct stack_store *store, struct site *site, pid_t tid) {
    if (!site->location.frames) {
        site_describe(site, tid);
        site->location.id = store->location_count++;
        sink_send(store->sink,
                  &(struct event){.kind = EVENT_LOCATION, .location = &site->location});
    }
    return &site->location;
}

static struct stack *resolve(struct code_map *map, pid_t tid, const uint64_t *addresses,
                             uint32_t count) {
    struct stack_store *store = map->store;
    uint64_t locations[STACK_MAX_DEPTH];
    uint32_t depth = 0;
    for (; depth < count; depth++) {
        struct site *site = code_map_site(map, tid, addresses[depth]);
        if (!site && depth > 0 && !(addresses[depth] & STACK_INTERRUPTED))
            break; // not a return address
        if (!site)
            site = object_site(&store->catalog.anonymous, addresses[depth]);
        locations[depth] = (uintptr_t)locate(store, site, tid);
    }
    struct stack_entry *entry = find_or_add(&store->stacks, locations, depth);
    if (!entry->stack) {
        entry->stack = NEW(struct stack);
        *entry->stack = (struct stack){.id = (uint32_t)store->stacks.count - 1,
                                       .depth = depth,
                                       .truncated = depth == STACK_MAX_DEPTH,
                                       .locations = (const struct location *const *)entry->words};
        sink_send(store->sink, &(struct event){.kind = EVENT_STACK, .stack = entry->stack});
    }
    return entry->stack;
}

const struct stack *stack_intern(struct code_map *map, pid_t tid, const uint64_t *addresses,
                                 uint32_t depth) {
    depth = MIN(depth, STACK_MAX_DEPTH);
    struct stack_entry *entry = find_or_add(&map->stacks, addresses, depth);
    if (UNLIKELY(!entry->stack)) // from the copy: the program may be changing the original
        entry->stack = resolve(map, tid, entry->words, depth);
    return entry->stack;
}
