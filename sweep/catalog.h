// What a clean run found: each fault that each site could meet. It lives in memory that the sweep
// shares with the run's tracer, at the same address in both.
#pragma once

#include "sweep/trial.h"

enum position { POSITION_FIRST, POSITION_MIDDLE, POSITION_LAST, POSITION_COUNT };

struct opportunity {
    struct opportunity *next;
    struct site *site;
    enum file_place place;
    int error;
    uint64_t count; // of calls that could meet it
    struct occurrence at[POSITION_COUNT];
    struct occurrence next_middle;
};

struct catalog {
    struct opportunity *first, *last;
    size_t used;
    bool full; // there were too many sites to keep
};

enum { CATALOG_MAX_MIB = 512 };

// Null with errno on failure.
struct catalog *catalog_map(void);
void catalog_unmap(struct catalog *catalog);

// Zeroed. These give memory that only this process can see once the catalog is full.
void *catalog_allocate(struct catalog *catalog, size_t size);
const char *catalog_text(struct catalog *catalog, const char *text); // null for null

void catalog_add(struct catalog *catalog, struct opportunity *opportunity);
// Keeps the first, the last, and one from the middle half, without knowing how many will come.
void opportunity_note(struct opportunity *opportunity, const struct occurrence *occurrence);
