#include "sweep/catalog.h"

#include "base/alloc.h"

#include <string.h>
#include <sys/mman.h>

static const size_t SIZE = (size_t)CATALOG_MAX_MIB << 20;

struct catalog *catalog_map(void) {
    struct catalog *catalog = mmap(nullptr, SIZE, PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (catalog == MAP_FAILED)
        return nullptr;
    catalog->used = sizeof *catalog;
    return catalog;
}

void catalog_unmap(struct catalog *catalog) {
    if (catalog)
        munmap(catalog, SIZE);
}

void *catalog_allocate(struct catalog *catalog, size_t size) {
    size = roundup(size, sizeof(uint64_t));
    catalog->full |= size > SIZE - catalog->used;
    if (catalog->full)
        return xcalloc(1, size);
    catalog->used += size;
    return (char *)catalog + catalog->used - size;
}

const char *catalog_text(struct catalog *catalog, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    return text ? memcpy(catalog_allocate(catalog, size), text, size) : nullptr;
}

void catalog_add(struct catalog *catalog, struct opportunity *opportunity) {
    *(catalog->last ? &catalog->last->next : &catalog->first) = opportunity;
    catalog->last = opportunity;
}

void opportunity_note(struct opportunity *opportunity, const struct occurrence *occurrence) {
    uint64_t count = ++opportunity->count;
    if (count == 1)
        opportunity->at[POSITION_FIRST] = opportunity->at[POSITION_MIDDLE] = *occurrence;
    opportunity->at[POSITION_LAST] = *occurrence;
    // Each power of two waits as `next_middle` until the count is half as much again.
    if (!(count & (count - 1)))
        opportunity->next_middle = *occurrence;
    else if (count % 3 == 0 && !(count / 3 & (count / 3 - 1)))
        opportunity->at[POSITION_MIDDLE] = opportunity->next_middle;
}
