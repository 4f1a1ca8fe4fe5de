// Reads a stopped task's memory a page at a time, for the length of one unwind.
#pragma once

#include "base/common.h"

enum { MEMORY_PAGE_SIZE = 4096, MEMORY_PAGES = 8 };

struct memory {
    int fd;
    uint64_t numbers[MEMORY_PAGES]; // of the pages held; 0 if none
    uint8_t pages[MEMORY_PAGES][MEMORY_PAGE_SIZE];
};

void memory_begin(struct memory *memory, int fd);
bool memory_read(struct memory *memory, uint64_t address, void *into, size_t size);
