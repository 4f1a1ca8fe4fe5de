// The objects of a run, so that processes which map the same file share one.
#pragma once

#include "tracer/maps.h"
#include "tracer/stack/object.h"

struct catalog {
    struct catalog_entry *current; // by what a mapping tells of the file
    struct catalog_entry *all;     // with the earlier versions of rewritten files
    struct catalog_entry *idle;    // open though no process maps them, oldest first
    size_t idle_count;
    struct object anonymous;
    bool omit_libc_lines;
};

// An object stays open until it has been released as often as it was acquired or retained.
struct object *catalog_acquire(struct catalog *catalog, pid_t tid, const struct mapping *mapping);
void catalog_retain(struct object *object);
void catalog_release(struct catalog *catalog, struct object *object);
void catalog_free(struct catalog *catalog);
