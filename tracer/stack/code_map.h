// What the files of this folder know of a store and a code map.
#pragma once

#include "tracer/stack/catalog.h"
#include "tracer/stack/stack.h"

// Maps runs of words to stacks. Zero-initialise to start.
struct stack_table {
    struct stack_entry **slots;
    size_t capacity, count;
};

struct stack_store {
    struct sink *sink;
    struct catalog catalog;
    struct stack_table stacks; // by their locations
    uint32_t location_count;
};

struct code_map {
    struct stack_store *store;
    bool fresh;
    struct mappings mappings; // stale ones are kept, for when the task can no longer be inspected
    struct object **objects;  // of each mapping; null until needed
    struct known_address *addresses;
    struct stack_table stacks; // by their addresses
};

// Null if there is no code at the address.
struct site *code_map_site(struct code_map *map, pid_t tid, uint64_t address);
struct step code_map_step(struct code_map *map, pid_t tid, uint64_t address, uint8_t word_size);
void stack_table_clear(struct stack_table *table);
