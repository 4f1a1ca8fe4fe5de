#include "tracer/patch/heat.h"

#include "base/alloc.h"
#include "tracer/guards.h"
#include "tracer/maps.h"
#include "tracer/patch/arch/x86_64/position.h"
#include "tracer/patch/detour.h"
#include "tracer/patch/files.h"
#include "tracer/patch/patches.h"
#include "tracer/patch/slots.h"

#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>

// Each step is taken once the stops that it would have saved have cost about as much as it does.
enum {
    STOPS_BEFORE_FIRST_SET_UP = 96,
    STOPS_BEFORE_SET_UP = 8,
    STOPS_BEFORE_GROWTH = 3,
};

// Whether no other thread of the space can run, or make a descriptor, before this one goes on.
static bool is_alone(const struct thread *thread) {
    if (thread->space->users == 1)
        return true;
    if (thread->space->users > 2)
        return false;
    const struct thread *creator = nullptr;
    HASH_FIND_INT(thread->tracer->threads, &thread->task.creator, creator);
    return creator && creator->space == thread->space && creator->stop.active &&
           creator->stop.clone_flags & CLONE_VFORK;
}

static struct region *find_region(const struct patches *patches, uint64_t address) {
    for (size_t i = 0; i < patches->region_count; i++)
        if (address >= patches->regions[i].start && address < patches->regions[i].end)
            return &patches->regions[i];
    return nullptr;
}

// Regions that it covers are gone. One that it only cuts into may still hold patches, so it stays.
static struct region *add_region(struct patches *patches, struct region added) {
    size_t kept = 0;
    for (size_t i = 0; i < patches->region_count; i++) {
        struct region *old = &patches->regions[i];
        bool overlaps = old->start < added.end && old->end > added.start;
        bool covered = old->start >= added.start && old->end <= added.end;
        if (!overlaps || (!covered && old->primed && old->file))
            patches->regions[kept++] = *old;
    }
    patches->region_count = kept;
    APPEND(patches->regions, patches->region_count, added);
    // The newest comes first in a search.
    patches->regions[kept] = patches->regions[0];
    patches->regions[0] = added;
    return &patches->regions[0];
}

static uint64_t offset_in(const struct region *region, uint64_t address) {
    return address == WHOLE_FILE ? WHOLE_FILE : address - region->start + region->offset;
}

static bool is_known(const struct region *region, uint64_t address) {
    return !region->file || code_file_knows(region->file, offset_in(region, address));
}

// Analyses the page at `address`, or the WHOLE_FILE.
static struct region *examine(struct thread *thread, const struct mapping *mapping,
                              uint64_t address) {
    struct patches *patches = &thread->space->patches;
    struct region *region = find_region(patches, mapping->start);
    if (region && region->end >= mapping->end && is_known(region, address))
        return region;
    AUTO_CLOSE int fd = -1;
    struct code_file *file =
        code_file_of_mapping(&thread->tracer->fast, thread->task.tid, mapping, &fd);
    struct region found = {mapping->start, mapping->end, mapping->offset, file, false};
    if (file)
        code_file_analyse(file, fd, offset_in(&found, address));
    bool same = region && region->file == found.file && region->start == found.start &&
                region->end == found.end;
    return same ? region : add_region(patches, found);
}

static struct region *examine_address(struct thread *thread, uint64_t address) {
    struct region *region = find_region(&thread->space->patches, address);
    if (region && is_known(region, address))
        return region;
    struct mappings mappings;
    mappings_read(thread->task.tid, &mappings);
    const struct mapping *mapping = mappings_find(&mappings, address);
    region = mapping ? examine(thread, mapping, address) : nullptr;
    mappings_free(&mappings);
    return region;
}

static void patch_region(struct thread *thread, struct region *region, enum site_choice choice) {
    region->primed = true;
    patches_publish_ranges(&thread->space->patches);
    patches_apply(thread, region, choice, (struct address_range){region->start, region->end});
}

static bool has_sites(const struct region *region) {
    return region && region->file && region->file->has_sites;
}

// Nothing can be patched under running threads, so everything is, before the first one starts.
static void prepare_for_threads(struct remote *remote) {
    struct thread *thread = remote->thread;
    struct patches *patches = &thread->space->patches;
    if (!is_alone(thread) || !arena_set_up(remote) || patches->whole)
        return;
    patches->whole = true;
    struct mappings mappings;
    mappings_read(thread->task.tid, &mappings);
    for (size_t i = 0; i < mappings.count; i++) {
        if (!mappings.items[i].executable || !mappings.items[i].inode)
            continue;
        struct region *region = examine(thread, &mappings.items[i], WHOLE_FILE);
        if (has_sites(region) && patches_reserve(remote, region->start, region->end))
            patch_region(thread, region, SITES_ALL);
    }
    mappings_free(&mappings);
}

static bool space_is_warm(struct thread *thread) {
    struct tracer *tracer = thread->tracer;
    struct patches *patches = &thread->space->patches;
    patches->cold_stops++;
    if (++tracer->fast.cold_stops < STOPS_BEFORE_FIRST_SET_UP)
        return false;
    // A new process is likely to behave like the earlier ones.
    uint64_t typical =
        (tracer->fast.cold_stops + tracer->statistics.recorded) / tracer->fast.images;
    bool is_new_image = !patches->has_recorder;
    return patches->arena || patches->cold_stops >= STOPS_BEFORE_SET_UP ||
           (is_new_image && typical > 2 * (uint64_t)STOPS_BEFORE_SET_UP);
}

static void find_slot(struct remote *remote) {
    struct thread *thread = remote->thread;
    if (thread->recorder.has_slot || slot_acquire(thread) || !thread->space->patches.arena)
        return;
    // Counted by space, since a slot outlives its thread and serves the next.
    if (++thread->space->patches.slotless_stops % STOPS_BEFORE_GROWTH == 0 && arena_grow(remote))
        slot_acquire(thread);
}

// A new thread that finds a slot at its birth need never stop for one.
static void spare_a_slot(struct remote *remote) {
    struct thread *thread = remote->thread;
    if (!thread->recorder.has_slot)
        slot_acquire(thread);
    if (thread->space->patches.arena && !slot_is_spare(thread->space->patches.arena))
        arena_grow(remote);
}

static enum stop_reason warm_site(struct remote *remote) {
    struct thread *thread = remote->thread;
    uint64_t call = thread->call.address - CALL_INSTRUCTION_SIZE;
    if (!is_alone(thread))
        return STOP_UNPATCHABLE;
    if (!space_is_warm(thread))
        return STOP_COLD;
    struct region *region = examine_address(thread, call);
    if (!has_sites(region) || !code_file_mark_used(region->file, offset_in(region, call)) ||
        !arena_set_up(remote) || !patches_reserve(remote, region->start, region->end))
        return STOP_UNPATCHABLE;
    if (region->primed)
        patches_apply(thread, region, SITES_USED, (struct address_range){call, call + 1});
    else
        patch_region(thread, region, SITES_USED);
    return STOP_COLD;
}

static enum stop_reason warm_stub(struct remote *remote) {
    struct thread *thread = remote->thread;
    if (!thread->recorder.has_slot) {
        if (!thread->space->patches.arena && is_alone(thread) && space_is_warm(thread))
            arena_set_up(remote);
        return STOP_COLD;
    }
    uint32_t reason = slot_of(thread)->declined;
    slot_of(thread)->declined = STOP_COLD;
    // Without a reason the recorder was never reached: the program may have reset the register.
    thread->recorder.verified = reason != STOP_COLD;
    return reason < STOP_REASON_COUNT ? reason : STOP_COLD;
}

static bool maps_code(const struct call *call) {
    return call->syscall->id == SYSCALL_mmap && call->args[2] & PROT_EXEC &&
           !(call->args[2] & PROT_WRITE) &&
           (call->args[3] & (MAP_TYPE | MAP_ANONYMOUS)) == MAP_PRIVATE;
}

static enum stop_reason warm(struct remote *remote, bool from_stub) {
    struct thread *thread = remote->thread;
    const struct call *call = &thread->call;
    if (!watch_of(thread)->unrecordable && !watch_rule_matches(thread->tracer->watch, call)) {
        enum stop_reason reason = from_stub ? warm_stub(remote) : warm_site(remote);
        find_slot(remote);
        return reason;
    }
    if ((clone_flags_of(thread) & (CLONE_VM | CLONE_VFORK)) == CLONE_VM) {
        prepare_for_threads(remote);
        spare_a_slot(remote);
    } else if (maps_code(call) && call->args[0] && thread->space->patches.whole) {
        // The file is patched at the call's exit, where no calls can be made.
        patches_reserve(remote, call->args[0], call->args[0] + call->args[1]);
    }
    return STOP_SUPERVISED;
}

static bool may_record(const struct thread *thread) {
    return thread->tracer->engine == ENGINE_PATCH && thread->supervision != SUPERVISE_EVERY_CALL &&
           thread->call.abi == ABI_64 && !thread->recorder.barred && !thread->starting &&
           !thread->space->patches.refused;
}

bool heat_note_stop(struct thread *thread) {
    struct thread_recorder *recorder = &thread->recorder;
    bool was_paused = recorder->paused;
    recorder->paused = recorder->must_step = recorder->detoured = false;
    size_t offset;
    struct stub *stub = patches_find_stub(&thread->space->patches, thread->call.address, &offset);
    if (stub) {
        stub->has_declined |= recorder->has_slot;
        thread->call.address = stub->call + CALL_INSTRUCTION_SIZE;
        position_return_to(thread->task.tid, thread->call.address);
    }
    struct remote remote = {.thread = thread};
    enum stop_reason reason = may_record(thread) ? warm(&remote, stub) : STOP_ENGINE;
    bool in_call = remote_end(&remote);
    thread->tracer->statistics.stopped[reason] += in_call;
    bool unpatched = !stub && (reason == STOP_COLD || reason == STOP_UNPATCHABLE);
    return in_call && !(unpatched && !was_paused && detour_take(thread));
}

void heat_note_birth(struct thread *thread) {
    slot_disown(thread);
    if (may_record(thread))
        slot_acquire(thread);
}

void heat_note_mapping(struct thread *thread) {
    const struct call *call = &thread->call;
    struct patches *patches = &thread->space->patches;
    if (!may_record(thread))
        return;
    uint64_t start = (uint64_t)call->result;
    struct region added = {start, start + roundup(call->args[1], RECORDER_PAGE), call->args[5],
                           nullptr, false};
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread->task.tid, (int)call->args[4]);
    struct stat status;
    if (maps_code(call) && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        added.file = code_file_get(&thread->tracer->fast, &status);
    if (added.file && patches->whole && !code_file_knows(added.file, WHOLE_FILE)) {
        AUTO_CLOSE int fd = open_regular_file(path);
        code_file_analyse(added.file, fd, WHOLE_FILE);
    }
    struct region *region = add_region(patches, added);
    if (has_sites(region) && patches->has_recorder)
        patch_region(thread, region, patches->whole ? SITES_ALL : SITES_USED);
}
