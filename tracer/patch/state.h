// The tracer's side of the fast path: what has been patched, and who records where.
#pragma once

#include "base/buffer.h"
#include "tracer/maps.h"
#include "tracer/patch/sites.h"
#include "tracer/patch/ticks.h"
#include "tracer/recorder/layout.h"

// The way from one site into the recorder. Its code lives until exec, even if the site is unmapped
// or restored.
struct stub {
    uint64_t call; // the address of the site's call instruction
    uint64_t jump; // and of its long jump; 0 if only the tracer leads here
    const struct patch_site *site;
    bool has_declined;
};

// Room for stubs, within a jump's reach of their sites.
struct stub_pool {
    uint64_t base;
    struct stub *stubs;
    size_t count;
};

// An executable mapping that has been looked at.
struct region {
    uint64_t start, end, offset;
    struct code_file *file; // null if it cannot be patched
    bool primed;            // the sites that earlier processes used have been patched
};

// The rings of one address space.
struct arena {
    char *memory; // the tracer's view of it
    size_t slot_limit;
    bool *slots_taken;
    size_t slot_count;
    uint32_t rule_count;
};

// Of one address space.
struct patches {
    bool has_recorder;
    bool refused; // nothing more is set up or patched here
    bool whole;   // every file is patched in full, for the sake of threads
    uint32_t cold_stops, slotless_stops;
    struct stub_pool *pools;
    size_t pool_count;
    struct region *regions;
    size_t region_count;
    struct arena *arena; // null until it is needed
};

// Where a signal found a thread.
enum position { POSITION_PROGRAM, POSITION_STUB, POSITION_BEFORE_GATE, POSITION_AFTER_GATE };

enum sigsys_action { SIGSYS_DEFAULT, SIGSYS_CAUGHT, SIGSYS_IGNORED };

struct thread_recorder {
    bool has_slot;
    uint32_t slot;
    bool barred;    // this thread and its descendants may never run the recorder
    bool paused;    // not for the next call
    bool installed; // the thread's slot register may point at the slot
    bool verified;  // and is known to

    uint64_t consumed; // our own copy, since the program can write to the slot
    bool opened;       // the record there is thread->call, whose exit is still to come
    uint64_t start_ticks;
    uint32_t exit_at; // where in that record the exit will be
    bool detoured;    // that call has been counted as stopped
    bool damaged;
    enum position found_at;
    bool may_have_faulted;
    bool fault_pending; // the recorder's own, which another stop overtook

    // Syscall User Dispatch.
    bool dispatches; // its SIGSYS is ours
    bool armed;
    bool must_step;
    bool sigsys_blocked;
    enum sigsys_action sigsys;
};

enum preflight { PREFLIGHT_NOT_RUN, PREFLIGHT_PASSED, PREFLIGHT_FAILED };

struct lookahead {
    struct mappings mappings;
    size_t next;
    struct code_file *file; // that is being searched, and is open as `fd`
    int fd;
    bool done;
};

// Of the whole run.
struct fast_path {
    struct buffer image; // the recorder and its configuration; built on first use
    struct code_file *files;
    struct lookahead lookahead;
    struct thread **recording; // the threads that have a slot
    size_t recording_count;
    struct cursor *cursors;
    size_t cursor_capacity;
    struct thread *flushed_thread; // whose slot says that no text waits
    struct tick_clock clock;
    uint64_t most_drained; // bytes, from any one ring, since the pace was last set
    uint64_t drain_interval;
    uint64_t cold_stops, images;
    enum preflight preflight;
    bool may_fault; // see faults.h
};
