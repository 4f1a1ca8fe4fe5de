// Writes stubs and patches into an address space, and finds them again.
#pragma once

#include "tracer/patch/remote.h"

void patches_inherit(struct patches *child, const struct patches *parent);
void patches_free(struct patches *patches);

// Makes sure of room for stubs that code in this range can reach.
bool patches_reserve(struct remote *remote, uint64_t start, uint64_t end);

enum site_choice { SITES_ALL, SITES_USED };

// Patches the region's pages that touch `range`. No other thread may be able to run them.
void patches_apply(struct thread *thread, const struct region *region, enum site_choice choice,
                   struct address_range range);
// Puts back the original code of the sites in this range, which the program means to change.
void patches_remove(struct thread *thread, uint64_t start, uint64_t end);
// Tells the recorder which ranges hold patches.
void patches_publish_ranges(const struct patches *patches);

// Where to enter a stub for this call instruction, which need not be patched. 0 if there is no room
// for one, or if calls from there tend to be declined. Other threads may be running.
uint64_t patches_stub_entry(struct thread *thread, uint64_t call);

// The stub that holds this address, and how far into it the address is.
struct stub *patches_find_stub(const struct patches *patches, uint64_t address, size_t *offset);
// The stub whose jump, in padding, is at this address.
const struct stub *patches_find_jump(const struct thread *thread, uint64_t address);
