// The machine code of stubs and patches.
#pragma once

#include "tracer/patch/state.h"

// Offsets in a stub. The moved instructions end where its own begin.
enum {
    STUB_ENTER = PATCH_MAX_MOVED, // loads %r11 and jumps to the recorder
    STUB_JUMP = STUB_ENTER + 7,
    STUB_CALL = STUB_JUMP + 6, // a declined call is made here
    STUB_RETURN = STUB_CALL + 2,
    STUB_RESUME = STUB_CALL + STUB_RESUME_DISTANCE,
    STUB_SIZE = 64,
};

// A pool starts with the recorder's address, in the place of one stub.
enum { POOL_SIZE = 256 * 1024, POOL_CAPACITY = POOL_SIZE / STUB_SIZE - 1 };
constexpr uint64_t JUMP_REACH = UINT64_C(0x7f000000);

static inline uint64_t stub_address(const struct stub_pool *pool, size_t index) {
    return pool->base + (index + 1) * STUB_SIZE;
}

// Whether the instructions that the site moves can reach their operands from this pool.
bool stub_reaches(const struct stub_pool *pool, const struct patch_site *site, uint64_t call);
void stub_encode(uint8_t code[STUB_SIZE], const struct stub_pool *pool, size_t index);

// These work on a copy of the page that holds the site.
bool site_is_original(const uint8_t *page, const struct patch_site *site);
bool site_is_patched(const uint8_t *page, const struct stub_pool *pool, size_t index);
void site_patch(uint8_t *page, const struct stub_pool *pool, size_t index);
// Leaves a jump in padding where it is, since a thread may be about to take it.
void site_restore(uint8_t *page, const struct patch_site *site);
