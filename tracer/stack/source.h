// Source lines and inlined calls, from DWARF.
#pragma once

#include "syscalls/event.h"
#include "tracer/stack/image.h"

#include <elfutils/libdw.h>

struct source;

// The frames of one address, innermost first. The array and its strings are the holder's to free.
struct source_frames {
    struct source_frame *items;
    uint32_t count;
    uint64_t function_start; // of the last frame, if that has a name
};

// Null if the image, which is at `path`, has no DWARF.
struct source *source_open(struct image *image, const char *path, pid_t tid);
void source_free(struct source *source);
// Adds nothing if the address is not described.
void source_describe(struct source *source, uint64_t address, struct source_frames *frames);
Dwarf_CFI *source_frame_table(struct source *source); // .debug_frame, or null
