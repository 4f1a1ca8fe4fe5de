#include "tracer/patch/arch/x86_64/stub.h"

#include "tracer/arch/x86_64/registers.h"

#include <stdlib.h>

enum { JMP_SHORT = 0xeb, INT3 = 0xcc };
static const uint8_t CALL_INSTRUCTION[CALL_INSTRUCTION_SIZE] = {0x0f, 0x05};

static_assert(STUB_RESUME + sizeof(uint64_t) == STUB_SIZE, "the resume address ends the stub");

// Writes an instruction that ends in a 32-bit distance to `target`, and returns its length.
static size_t put_relative(uint8_t *code, uint64_t address, const char *opcode, uint64_t target) {
    size_t length = strlen(opcode) + sizeof(int32_t);
    int32_t distance = (int32_t)(target - (address + length));
    memcpy(code, opcode, length - sizeof distance);
    memcpy(code + length - sizeof distance, &distance, sizeof distance);
    return length;
}

// From the moved instructions' copy, to what the first of them points at.
static int64_t moved_distance(const struct patch_site *site, uint64_t call, uint64_t stub) {
    int32_t distance;
    memcpy(&distance, site->moved + site->distance_at, sizeof distance);
    return distance + (int64_t)(call - (stub + STUB_ENTER));
}

bool stub_reaches(const struct stub_pool *pool, const struct patch_site *site, uint64_t call) {
    return !site->distance_at ||
           llabs(moved_distance(site, call, pool->base)) < (int64_t)JUMP_REACH;
}

void stub_encode(uint8_t code[STUB_SIZE], const struct stub_pool *pool, size_t index) {
    const struct stub *stub = &pool->stubs[index];
    const uint64_t base = stub_address(pool, index);
    const uint64_t resume = stub->call + CALL_INSTRUCTION_SIZE;
    memset(code, INT3, STUB_SIZE);
    uint8_t *moved = code + STUB_ENTER - stub->site->moved_size;
    memcpy(moved, stub->site->moved, stub->site->moved_size);
    if (stub->site->distance_at) {
        int32_t distance = (int32_t)moved_distance(stub->site, stub->call, base);
        memcpy(moved + stub->site->distance_at, &distance, sizeof distance);
    }
    size_t at = STUB_ENTER;
    at += put_relative(code + at, base + at, "\x4c\x8d\x1d", base + STUB_CALL); // lea, to %r11
    at += put_relative(code + at, base + at, "\xff\x25", pool->base);           // jmp *
    memcpy(code + at, CALL_INSTRUCTION, CALL_INSTRUCTION_SIZE);
    at += CALL_INSTRUCTION_SIZE;
    at += put_relative(code + at, base + at, "\x48\x8d\x0d", resume); // lea, to %rcx
    put_relative(code + at, base + at, "\xe9", resume);               // jmp
    memcpy(code + STUB_RESUME, &resume, sizeof resume);
}

static size_t in_page(uint64_t offset) {
    return offset % RECORDER_PAGE;
}

static void encode_jump(uint8_t *code, const struct stub_pool *pool, size_t index) {
    const struct stub *stub = &pool->stubs[index];
    put_relative(code, stub->jump, "\xe9",
                 stub_address(pool, index) + STUB_ENTER - stub->site->moved_size);
}

bool site_is_original(const uint8_t *page, const struct patch_site *site) {
    const uint8_t *call = page + in_page(site->call_offset);
    return !memcmp(call, CALL_INSTRUCTION, CALL_INSTRUCTION_SIZE) &&
           !memcmp(call - site->moved_size, site->moved, site->moved_size) &&
           !memcmp(page + in_page(site->jump_offset), site->original, PATCH_JUMP_SIZE);
}

bool site_is_patched(const uint8_t *page, const struct stub_pool *pool, size_t index) {
    uint8_t jump[PATCH_JUMP_SIZE];
    encode_jump(jump, pool, index);
    return !memcmp(page + in_page(pool->stubs[index].jump), jump, sizeof jump);
}

void site_patch(uint8_t *page, const struct stub_pool *pool, size_t index) {
    const struct stub *stub = &pool->stubs[index];
    encode_jump(page + in_page(stub->jump), pool, index);
    if (stub->site->form != PATCH_THROUGH_PADDING)
        return;
    page[in_page(stub->call)] = JMP_SHORT;
    page[in_page(stub->call) + 1] = (uint8_t)(stub->jump - (stub->call + CALL_INSTRUCTION_SIZE));
}

void site_restore(uint8_t *page, const struct patch_site *site) {
    if (site->form == PATCH_THROUGH_PADDING)
        memcpy(page + in_page(site->call_offset), CALL_INSTRUCTION, CALL_INSTRUCTION_SIZE);
    else
        memcpy(page + in_page(site->jump_offset), site->original, PATCH_JUMP_SIZE);
}
