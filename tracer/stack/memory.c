#include "tracer/stack/memory.h"

#include <string.h>
#include <unistd.h>

void memory_begin(struct memory *memory, int fd) {
    memory->fd = fd;
    memset(memory->numbers, 0, sizeof memory->numbers);
}

static const uint8_t *page_at(struct memory *memory, uint64_t number) {
    size_t slot = number % MEMORY_PAGES;
    if (memory->numbers[slot] != number) {
        ssize_t size = pread(memory->fd, memory->pages[slot], MEMORY_PAGE_SIZE,
                             (off_t)(number * MEMORY_PAGE_SIZE));
        memory->numbers[slot] = size == MEMORY_PAGE_SIZE ? number : 0;
    }
    return memory->numbers[slot] ? memory->pages[slot] : nullptr;
}

bool memory_read(struct memory *memory, uint64_t address, void *into, size_t size) {
    for (size_t done = 0, part; done < size; done += part) {
        const uint8_t *page = page_at(memory, (address + done) / MEMORY_PAGE_SIZE);
        if (!page)
            return false;
        size_t offset = (address + done) % MEMORY_PAGE_SIZE;
        part = MIN(size - done, MEMORY_PAGE_SIZE - offset);
        memcpy((uint8_t *)into + done, page + offset, part);
    }
    return true;
}
