#include "tracer/patch/patches.h"

#include "base/alloc.h"
#include "tracer/maps.h"
#include "tracer/memory.h"
#include "tracer/patch/arch/x86_64/stub.h"
#include "tracer/patch/arena.h"
#include "tracer/patch/files.h"
#include "tracer/patch/image.h"

#include <sys/mman.h>
#include <sys/syscall.h>

enum { MAX_POOLS = 32, LOWEST_POOL = 0x2b0000, POOL_MARGIN = 0x10000 };

void patches_inherit(struct patches *child, const struct patches *parent) {
    *child = (struct patches){
        .has_recorder = parent->has_recorder, .refused = parent->refused, .whole = parent->whole};
    for (size_t i = 0; i < parent->pool_count; i++) {
        struct stub_pool pool = {.base = parent->pools[i].base};
        for (size_t j = 0; j < parent->pools[i].count; j++)
            APPEND(pool.stubs, pool.count, parent->pools[i].stubs[j]);
        APPEND(child->pools, child->pool_count, pool);
    }
    for (size_t i = 0; i < parent->region_count; i++)
        APPEND(child->regions, child->region_count, parent->regions[i]);
}

void patches_free(struct patches *patches) {
    for (size_t i = 0; i < patches->pool_count; i++)
        free(patches->pools[i].stubs);
    free(patches->pools);
    free(patches->regions);
    arena_free(patches->arena);
}

static struct stub_pool *pool_near(const struct patches *patches, uint64_t start, uint64_t end) {
    for (size_t i = patches->pool_count; i-- > 0;) {
        struct stub_pool *pool = &patches->pools[i];
        if (pool->count < POOL_CAPACITY &&
            MAX(end, pool->base) - MIN(start, pool->base) < JUMP_REACH)
            return pool;
    }
    return nullptr;
}

// Far below the code, where the program's own mappings are least likely to be headed: it may count
// on a range that it has just unmapped staying free.
static uint64_t farthest_place(uint64_t end) {
    const uint64_t distance = JUMP_REACH / 2;
    return end > LOWEST_POOL + distance ? (end - distance) & ~(uint64_t)(POOL_SIZE - 1)
                                        : LOWEST_POOL;
}

static uint64_t first_gap(pid_t tid, uint64_t place, uint64_t below) {
    struct mappings mappings;
    mappings_read(tid, &mappings);
    for (size_t i = 0; i < mappings.count && mappings.items[i].start < place + POOL_SIZE; i++)
        place = MAX(place, mappings.items[i].end + POOL_MARGIN);
    mappings_free(&mappings);
    return place < below ? place : 0;
}

static bool map_pool(struct remote *remote, uint64_t base) {
    const uint64_t entry = RECORDER_LABEL(entry);
    return base &&
           REMOTE_CALL(remote, SYS_mmap, base, POOL_SIZE, PROT_READ | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
                       (uint64_t)-1) == (int64_t)base &&
           thread_poke(remote->thread, base, &entry, sizeof entry);
}

bool patches_reserve(struct remote *remote, uint64_t start, uint64_t end) {
    struct patches *patches = &remote->thread->space->patches;
    if (pool_near(patches, start, end))
        return true;
    uint64_t base = farthest_place(end);
    if (patches->pool_count == MAX_POOLS || end - start > JUMP_REACH / 2)
        return false;
    if (!map_pool(remote, base) &&
        !map_pool(remote, base = first_gap(remote->thread->task.tid, base, start + JUMP_REACH / 2)))
        return false;
    APPEND(patches->pools, patches->pool_count, (struct stub_pool){.base = base});
    return true;
}

void patches_publish_ranges(const struct patches *patches) {
    if (!patches->arena)
        return;
    struct address_range ranges[PATCHED_RANGE_LIMIT] = {};
    size_t count = 0;
    for (size_t i = 0; i < patches->region_count; i++) {
        const struct region *region = &patches->regions[i];
        if (!region->primed || !region->file || !region->file->has_sites)
            continue;
        struct address_range *last = &ranges[PATCHED_RANGE_LIMIT - 1];
        if (count < PATCHED_RANGE_LIMIT)
            ranges[count++] = (struct address_range){region->start, region->end};
        else
            *last = (struct address_range){MIN(last->start, region->start),
                                           MAX(last->end, region->end)};
    }
    memcpy(arena_header(patches->arena)->patched, ranges, sizeof ranges);
}

// A library that is loaded again at the same address gets its old stubs back.
static size_t stub_for(struct stub_pool *pool, const struct patch_site *site, uint64_t call,
                       size_t old_count) {
    for (size_t i = 0; i < old_count; i++)
        if (pool->stubs[i].call == call && pool->stubs[i].site == site)
            return i;
    uint64_t jump = call - site->call_offset + site->jump_offset;
    APPEND(pool->stubs, pool->count, (struct stub){call, jump, site, false});
    return pool->count - 1;
}

// The code as it will be, held back until the stubs are in place.
struct page {
    uint64_t address;
    uint8_t bytes[RECORDER_PAGE];
};

static bool read_page(const struct thread *thread, uint64_t address, struct page *page) {
    page->address = page_of(address);
    return thread_peek(thread, page->address, page->bytes, RECORDER_PAGE) == RECORDER_PAGE;
}

static bool is_chosen(struct tracer *tracer, const struct code_page *page, size_t index,
                      enum site_choice choice) {
    int32_t number = page->sites.items[index].number;
    if (choice == SITES_USED || page->used[index])
        return page->used[index];
    // Unwinders know rt_sigreturn's site by its bytes, and the others would gain nothing.
    return number < 0 || number >= SYSCALL_NUMBER_LIMIT ||
           image_route(tracer, (uint64_t)number)->action != ROUTE_DECLINE;
}

static bool write_stubs(const struct thread *thread, const struct stub_pool *pool, size_t first) {
    size_t count = pool->count - first;
    AUTO_FREE uint8_t *code = xcalloc(count, STUB_SIZE);
    for (size_t i = 0; i < count; i++)
        stub_encode(code + i * STUB_SIZE, pool, first + i);
    return thread_poke(thread, stub_address(pool, first), code, count * STUB_SIZE);
}

// Returns whether `copy` now holds the page with new patches in it.
static bool patch_copy(struct thread *thread, struct stub_pool *pool, const struct code_page *page,
                       uint64_t address, enum site_choice choice, struct page *copy) {
    const size_t old_count = pool->count;
    bool fetched = false;
    bool changed = false;
    for (size_t i = 0; i < page->sites.count && pool->count < POOL_CAPACITY; i++) {
        const struct patch_site *site = &page->sites.items[i];
        if (!is_chosen(thread->tracer, page, i, choice))
            continue;
        if (!fetched && !(fetched = read_page(thread, address, copy)))
            return false;
        uint64_t call = address + site->call_offset - page->offset;
        // Anything but the original is patched already, or is not this file's code any more.
        if (!site_is_original(copy->bytes, site) || !stub_reaches(pool, site, call))
            continue;
        site_patch(copy->bytes, pool, stub_for(pool, site, call, old_count));
        thread->tracer->statistics.patched_sites++;
        changed = true;
    }
    return changed;
}

void patches_apply(struct thread *thread, const struct region *region, enum site_choice choice,
                   struct address_range range) {
    struct stub_pool *pool = pool_near(&thread->space->patches, region->start, region->end);
    if (!pool)
        return;
    const size_t old_count = pool->count;
    AUTO_BUFFER struct buffer copies = {};
    for (size_t i = 0; i < region->file->page_count; i++) {
        const struct code_page *page = &region->file->pages[i];
        uint64_t address = region->start + page->offset - region->offset;
        struct page *copy = (struct page *)buffer_reserve(&copies, sizeof *copy);
        if (address >= page_of(range.start) && address < range.end &&
            patch_copy(thread, pool, page, address, choice, copy))
            copies.length += sizeof *copy;
    }
    if (!copies.length || !write_stubs(thread, pool, old_count)) {
        pool->count = old_count;
        return;
    }
    for (size_t at = 0; at < copies.length; at += sizeof(struct page)) {
        const struct page *copy = (const struct page *)(copies.data + at);
        thread_poke(thread, copy->address, copy->bytes, RECORDER_PAGE);
    }
}

uint64_t patches_stub_entry(struct thread *thread, uint64_t call) {
    static const struct patch_site unpatched = {.form = PATCH_EARLIER_INSTRUCTION};
    struct stub_pool *pool = pool_near(&thread->space->patches, call, call);
    if (!pool)
        return 0;
    size_t index = pool->count;
    while (index > 0 && pool->stubs[index - 1].call != call)
        index--;
    if (index)
        return pool->stubs[index - 1].has_declined ? 0 : stub_address(pool, index - 1) + STUB_ENTER;
    // Generated code has no end of sites.
    if (pool->count >= POOL_CAPACITY / 2)
        return 0;
    APPEND(pool->stubs, pool->count, (struct stub){.call = call, .site = &unpatched});
    if (write_stubs(thread, pool, pool->count - 1))
        return stub_address(pool, pool->count - 1) + STUB_ENTER;
    pool->count--;
    return 0;
}

static void restore_site(const struct thread *thread, const struct stub_pool *pool, size_t index) {
    const struct stub *stub = &pool->stubs[index];
    struct page page;
    if (!stub->jump || !read_page(thread, stub->call, &page) ||
        !site_is_patched(page.bytes, pool, index))
        return;
    site_restore(page.bytes, stub->site);
    uint64_t start = MIN(stub->call, stub->jump);
    uint64_t end = MAX(stub->call + CALL_INSTRUCTION_SIZE, stub->jump + PATCH_JUMP_SIZE);
    thread_poke(thread, start, page.bytes + (start - page.address), end - start);
}

void patches_remove(struct thread *thread, uint64_t start, uint64_t end) {
    struct patches *patches = &thread->space->patches;
    bool overlaps = false;
    for (size_t i = 0; i < patches->region_count; i++) {
        struct region *region = &patches->regions[i];
        if (!region->file || region->start >= end || region->end <= start)
            continue;
        // The file no longer says what the code is, so the whole region is given up.
        region->file = nullptr;
        overlaps = true;
        for (size_t j = 0; j < patches->pool_count; j++) {
            const struct stub_pool *pool = &patches->pools[j];
            for (size_t k = 0; k < pool->count; k++)
                if (pool->stubs[k].call >= region->start && pool->stubs[k].call < region->end)
                    restore_site(thread, pool, k);
        }
    }
    if (overlaps)
        patches_publish_ranges(patches);
}

struct stub *patches_find_stub(const struct patches *patches, uint64_t address, size_t *offset) {
    for (size_t i = 0; i < patches->pool_count; i++) {
        const struct stub_pool *pool = &patches->pools[i];
        uint64_t distance = address - stub_address(pool, 0);
        *offset = distance % STUB_SIZE;
        if (distance / STUB_SIZE < pool->count)
            return &pool->stubs[distance / STUB_SIZE];
    }
    return nullptr;
}

const struct stub *patches_find_jump(const struct thread *thread, uint64_t address) {
    const struct patches *patches = &thread->space->patches;
    for (size_t i = 0; i < patches->pool_count; i++) {
        const struct stub_pool *pool = &patches->pools[i];
        for (size_t j = 0; j < pool->count; j++) {
            const struct stub *stub = &pool->stubs[j];
            struct page page;
            if (stub->jump == address && stub->site->form == PATCH_THROUGH_PADDING &&
                read_page(thread, address, &page) && site_is_patched(page.bytes, pool, j))
                return stub;
        }
    }
    return nullptr;
}
