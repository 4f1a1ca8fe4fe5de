// The outer layer of a saved trace: a header, then checksummed blocks of one zstd stream.
#pragma once

#include "base/diag.h"
#include "output/writer.h"

#include <stdio.h>
#include <zstd.h>

// A block is at most this long before compression.
constexpr uint32_t BLOCK_MAX_SIZE = UINT32_C(3) << 30;

struct block_writer {
    struct writer writer;
    ZSTD_CCtx *zstd;
};

// Creates the file named in `blocks->writer`, for its owner alone, and writes the header.
void blocks_create(struct block_writer *blocks);
// Writes one block made of these parts, each compressed with statistics of its own.
void blocks_write(struct block_writer *blocks, const struct buffer *parts, size_t count, bool last);
bool blocks_finish(struct block_writer *blocks);

struct block_reader {
    FILE *file;
    const char *name;
    uint64_t offset, next_offset; // of the latest block, and of the one after it
    ZSTD_DCtx *zstd;
    struct buffer packed, plain;
};

enum block_status { BLOCK_READ, BLOCK_MISSING, BLOCK_FAILED };

bool blocks_have_signature(const char *path);
// Closing is needed even if this fails.
bool blocks_open(struct block_reader *blocks, const char *path, struct error *error);
// Fills `plain`. BLOCK_MISSING means that the file holds no further whole block.
enum block_status blocks_read(struct block_reader *blocks, struct error *error);
// Fails with a message about the latest block.
bool blocks_damaged(const struct block_reader *blocks, const char *cause, struct error *error);
void blocks_close(struct block_reader *blocks);
