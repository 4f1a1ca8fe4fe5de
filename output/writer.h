// Buffered output to a descriptor, which reports its first failure and then discards.
#pragma once

#include "base/buffer.h"

struct writer {
    int fd;
    const char *name; // for the message
    struct buffer buffer;
    uint64_t drained; // bytes that have left the buffer
    bool failed;
};

enum { WRITER_BLOCK_SIZE = 64 * 1024 };

// Empties the buffer. False if this or any earlier write failed.
bool writer_flush(struct writer *writer);

// Call between records, so that a block ends where a record does.
static inline void writer_flush_if_full(struct writer *writer) {
    if (UNLIKELY(writer->buffer.length >= WRITER_BLOCK_SIZE))
        writer_flush(writer);
}

// Bytes taken so far.
static inline uint64_t writer_position(const struct writer *writer) {
    return writer->drained + writer->buffer.length;
}

// Flushes, frees the buffer, and closes the descriptor unless it is a standard one.
bool writer_close(struct writer *writer);

// Empties the file, unless it is a pipe or a device.
void writer_truncate(struct writer *writer);

// Reports errno as the writer's failure, unless it has failed before.
void writer_fail(struct writer *writer);

// Opens a file for writing, closed on exec. -1 with errno on failure.
int open_for_output(const char *path, int extra_flags);
