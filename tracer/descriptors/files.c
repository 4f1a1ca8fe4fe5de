#include "tracer/descriptors/files.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

// A run may meet millions of files, so they are packed into blocks under an open hash table.
// With uthash and malloc, each would take 70 bytes more.
struct stored_file {
    struct file file;
    uint32_t hash;
    char text[]; // the path, then the endpoint
};

struct file_block {
    struct file_block *previous;
    char bytes[];
};

enum { BLOCK_SIZE = 64 * 1024, FIRST_SLOT_COUNT = 256 };

uint32_t hash_name(const char *name, size_t length) {
    const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = length;
    uint64_t word = 0;
    for (; length > sizeof word; name += sizeof word, length -= sizeof word) {
        memcpy(&word, name, sizeof word);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (uint8_t)*name++;
    hash = (hash ^ word) * multiplier;
    return (uint32_t)((hash ^ hash >> 32) * multiplier >> 32);
}

static bool are_equal(const struct file *a, const struct file *b) {
    return a->kind == b->kind && a->deleted == b->deleted && a->device == b->device &&
           strcmp(a->path, b->path) == 0 &&
           (a->endpoint && b->endpoint ? strcmp(a->endpoint, b->endpoint) == 0
                                       : a->endpoint == b->endpoint);
}

static void grow_table(struct files *files) {
    size_t count = MAX(files->slot_count * 2, FIRST_SLOT_COUNT);
    struct stored_file **slots = xcalloc(count, sizeof *slots);
    for (size_t i = 0; i < files->slot_count; i++) {
        if (!files->slots[i])
            continue;
        size_t at = files->slots[i]->hash & (count - 1);
        while (slots[at])
            at = (at + 1) & (count - 1);
        slots[at] = files->slots[i];
    }
    free(files->slots);
    files->slots = slots;
    files->slot_count = count;
}

static struct stored_file *allocate(struct files *files, size_t text_size) {
    size_t size =
        roundup(offsetof(struct stored_file, text) + text_size, alignof(struct stored_file));
    if (!files->block || files->block_used + size > BLOCK_SIZE) {
        struct file_block *block = xreallocarray(nullptr, 1, sizeof *block + MAX(size, BLOCK_SIZE));
        block->previous = files->block;
        files->block = block;
        files->block_used = 0;
    }
    void *room = files->block->bytes + files->block_used;
    files->block_used += size;
    return room;
}

const struct file *files_intern(struct files *files, const struct file *wanted) {
    if (files->count >= files->slot_count / 8 * 5)
        grow_table(files);
    size_t path_size = strlen(wanted->path) + 1;
    size_t endpoint_size = wanted->endpoint ? strlen(wanted->endpoint) + 1 : 0;
    uint32_t hash = hash_name(wanted->path, path_size);
    if (wanted->endpoint)
        hash += hash_name(wanted->endpoint, endpoint_size);
    size_t mask = files->slot_count - 1;
    size_t at = hash & mask;
    for (; files->slots[at]; at = (at + 1) & mask)
        if (files->slots[at]->hash == hash && are_equal(&files->slots[at]->file, wanted))
            return &files->slots[at]->file;

    struct stored_file *stored = files->slots[at] = allocate(files, path_size + endpoint_size);
    stored->hash = hash;
    stored->file = *wanted;
    stored->file.id = files->count++;
    stored->file.path = memcpy(stored->text, wanted->path, path_size);
    if (wanted->endpoint)
        stored->file.endpoint = memcpy(stored->text + path_size, wanted->endpoint, endpoint_size);
    sink_send(files->sink,
              &(struct event){.kind = EVENT_FILE, .time = files->time, .file = &stored->file});
    return &stored->file;
}

void files_free(struct files *files) {
    while (files->block) {
        struct file_block *previous = files->block->previous;
        free(files->block);
        files->block = previous;
    }
    free(files->slots);
}
