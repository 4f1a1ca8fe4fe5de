#include "tracer/stack/code_map.h"

#include "base/alloc.h"

#include <stdlib.h>

struct known_address {
    uint64_t address;
    struct site *site;
    UT_hash_handle hh;
};

struct code_map *code_map_new(struct stack_store *store) {
    struct code_map *map = NEW(struct code_map);
    map->store = store;
    return map;
}

struct code_map *code_map_copy(const struct code_map *map) {
    struct code_map *copy = code_map_new(map->store);
    copy->fresh = map->fresh;
    copy->objects = xcalloc(map->mappings.count + 1, sizeof(struct object *));
    for (size_t i = 0; i < map->mappings.count; i++) {
        struct mapping mapping = map->mappings.items[i];
        mapping.path = xstrdup(mapping.path);
        APPEND(copy->mappings.items, copy->mappings.count, mapping);
        copy->objects[i] = map->objects[i];
        if (copy->objects[i])
            catalog_retain(copy->objects[i]);
    }
    return copy;
}

void code_map_invalidate(struct code_map *map) {
    map->fresh = false;
    stack_table_clear(&map->stacks);
    struct known_address *known = map->addresses;
    HASH_CLEAR(hh, map->addresses);
    for (struct known_address *next; known; known = next) {
        next = known->hh.next;
        free(known);
    }
}

static void drop_mappings(struct code_map *map) {
    for (size_t i = 0; i < map->mappings.count; i++)
        if (map->objects[i])
            catalog_release(&map->store->catalog, map->objects[i]);
    free(map->objects);
    mappings_free(&map->mappings);
}

void code_map_free(struct code_map *map) {
    if (!map)
        return;
    code_map_invalidate(map);
    drop_mappings(map);
    free(map);
}

static void keep_executable(struct mappings *mappings) {
    size_t kept = 0;
    for (size_t i = 0; i < mappings->count; i++)
        if (mappings->items[i].executable)
            mappings->items[kept++] = mappings->items[i];
        else
            free(mappings->items[i].path);
    mappings->count = kept;
}

void code_map_read(struct code_map *map, pid_t tid) {
    map->fresh = true;
    struct mappings now;
    if (!mappings_read(tid, &now))
        return;
    keep_executable(&now);
    struct object **objects = xcalloc(now.count + 1, sizeof(struct object *));
    // What is still mapped is acquired before it is released, so that it stays open.
    for (size_t i = 0; i < map->mappings.count; i++) {
        const struct mapping *same = mappings_find(&now, map->mappings.items[i].start);
        if (map->objects[i] && same && same->inode == map->mappings.items[i].inode &&
            same->path[0] && !objects[same - now.items])
            objects[same - now.items] = catalog_acquire(&map->store->catalog, tid, same);
    }
    drop_mappings(map);
    map->mappings = now;
    map->objects = objects;
}

static struct site *find_site(struct code_map *map, pid_t tid, uint64_t address) {
    uint64_t mark = address & STACK_INTERRUPTED, within = mark ? address - mark : address - 1;
    if (!map->fresh || !mappings_find(&map->mappings, within))
        code_map_read(map, tid);
    const struct mapping *mapping = mappings_find(&map->mappings, within);
    if (!mapping)
        return nullptr;
    if (!mapping->path[0])
        return object_site(&map->store->catalog.anonymous, address);
    struct object **object = &map->objects[mapping - map->mappings.items];
    if (!*object)
        *object = catalog_acquire(&map->store->catalog, tid, mapping);
    // The kernel shows no true offset for what is not a file.
    uint64_t offset = mapping->inode ? mapping->offset : 0;
    return object_site(*object, address - mapping->start + offset);
}

struct site *code_map_site(struct code_map *map, pid_t tid, uint64_t address) {
    struct known_address *known;
    HASH_FIND(hh, map->addresses, &address, sizeof address, known);
    if (!known) {
        known = NEW(struct known_address);
        known->address = address;
        known->site = find_site(map, tid, address);
        HASH_ADD(hh, map->addresses, address, sizeof address, known);
    }
    return known->site;
}

struct step code_map_step(struct code_map *map, pid_t tid, uint64_t address, uint8_t word_size) {
    struct site *site = code_map_site(map, tid, address);
    if (site)
        return site_find_step(site, tid) ? site->step : step_by_frame_pointer(word_size);
    if (address & STACK_INTERRUPTED) // a call through a bad pointer
        return step_ordinary(word_size, ORIGIN_STACK_POINTER, word_size, 0);
    return (struct step){.outermost = true};
}

struct unwind_rule stack_rule(struct code_map *map, pid_t tid, uint64_t address) {
    struct step step = code_map_step(map, tid, address, sizeof(uint64_t));
    return step_rule(&step);
}
