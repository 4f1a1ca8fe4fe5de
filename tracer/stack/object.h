// One version of one file of code, and what has been learned of its addresses.
#pragma once

#include "syscalls/event.h"
#include "tracer/stack/step.h"

#include <uthash.h>

struct contents;

struct object {
    char *path;                // or a label; null for anonymous memory
    struct contents *contents; // null while closed, and if the file cannot be read
    struct site *sites;
    bool omit_lines;
};

// An address in an object. It outlasts the closing of the object.
struct site {
    uint64_t key; // the offset in the file, with STACK_INTERRUPTED if that applies
    struct object *object;
    bool has_step;
    struct step step;
    struct location location; // no frames until site_describe
    UT_hash_handle hh;
};

void object_open(struct object *object, struct image *image); // takes the image, which may be null
void object_close(struct object *object);
void object_destroy(struct object *object);
struct site *object_site(struct object *object, uint64_t key);

// `tid` is a task that has or had the object mapped.
bool site_find_step(struct site *site, pid_t tid); // false if the site's code cannot be read
void site_describe(struct site *site, pid_t tid);
// How far past the site its object's .eh_frame_hdr is mapped.
bool site_distance_to_frame_index(const struct site *site, uint64_t *distance);
