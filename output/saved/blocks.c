#include "output/saved/blocks.h"

#include "base/alloc.h"

#include <elf.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libdeflate.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FORMAT_VERSION = 1,
    MACHINE = EM_X86_64,
    COMPRESSION_LEVEL = 1,
    // A larger window or table costs page faults and cache misses, and saves next to nothing.
    WINDOW_LOG = 17,
    HASH_LOG = 12,
    MAX_WINDOW_LOG = 23,
    STEP_SIZE = 1 << 20, // memory is claimed only as data turns up to fill it
};

// Numbers in both headers are little-endian.
struct file_header {
    char signature[8];
    uint32_t version, machine;
};

struct block_header {
    uint32_t size, checksum, header_checksum;
};

[[gnu::nonstring]] static const char signature[8] = "TRAPLINE";

static uint32_t checksum(const void *bytes, size_t size) {
    return htole32(libdeflate_crc32(0, bytes, size));
}

static uint32_t header_checksum(const struct block_header *header) {
    return checksum(header, offsetof(struct block_header, header_checksum));
}

static bool make_private_and_empty(int fd) {
    struct stat status;
    if (fstat(fd, &status) < 0)
        return false;
    bool is_private = !(status.st_mode & (S_IRWXG | S_IRWXO));
    return !S_ISREG(status.st_mode) ||
           ((is_private || fchmod(fd, S_IRUSR | S_IWUSR) == 0) && ftruncate(fd, 0) == 0);
}

void blocks_create(struct block_writer *blocks) {
    struct writer *writer = &blocks->writer;
    writer->fd = open(writer->name, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, S_IRUSR | S_IWUSR);
    if (writer->fd < 0 || !make_private_and_empty(writer->fd))
        writer_fail(writer);
    struct file_header header = {.version = htole32(FORMAT_VERSION), .machine = htole32(MACHINE)};
    memcpy(header.signature, signature, sizeof signature);
    buffer_append(&writer->buffer, &header, sizeof header);
    blocks->zstd = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(blocks->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(blocks->zstd, ZSTD_c_windowLog, WINDOW_LOG);
    ZSTD_CCtx_setParameter(blocks->zstd, ZSTD_c_hashLog, HASH_LOG);
}

static void compress(struct block_writer *blocks, const struct buffer *part,
                     ZSTD_EndDirective directive) {
    struct buffer *out = &blocks->writer.buffer;
    ZSTD_inBuffer from = {part->data, part->length, 0};
    size_t left;
    do {
        ZSTD_outBuffer to = {buffer_reserve(out, ZSTD_CStreamOutSize()), ZSTD_CStreamOutSize(), 0};
        left = ZSTD_compressStream2(blocks->zstd, &to, &from, directive);
        out->length += to.pos;
    } while (left && !ZSTD_isError(left));
    if (left) {
        errno = ENOMEM;
        writer_fail(&blocks->writer);
    }
}

void blocks_write(struct block_writer *blocks, const struct buffer *parts, size_t count,
                  bool last) {
    // Below this size, a part gains less from its own statistics than it pays to store them.
    enum { SMALL_PART = 256 };
    struct buffer *out = &blocks->writer.buffer;
    struct block_header header = {};
    buffer_append(out, &header, sizeof header);
    size_t start = out->length;
    for (size_t i = 0; i + 1 < count; i++)
        compress(blocks, &parts[i], parts[i].length < SMALL_PART ? ZSTD_e_continue : ZSTD_e_flush);
    compress(blocks, &parts[count - 1], last ? ZSTD_e_end : ZSTD_e_flush);
    header.size = htole32((uint32_t)(out->length - start));
    header.checksum = checksum(out->data + start, out->length - start);
    header.header_checksum = header_checksum(&header);
    memcpy(out->data + start - sizeof header, &header, sizeof header);
    writer_flush(&blocks->writer);
}

bool blocks_finish(struct block_writer *blocks) {
    ZSTD_freeCCtx(blocks->zstd);
    return writer_close(&blocks->writer);
}

bool blocks_have_signature(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char start[sizeof signature];
    return pread(fd, start, sizeof start, 0) == sizeof start &&
           memcmp(start, signature, sizeof start) == 0;
}

static bool cannot_read(const struct block_reader *blocks, struct error *error) {
    return fail(error, "cannot read '%s': %s", blocks->name, strerror(errno));
}

bool blocks_open(struct block_reader *blocks, const char *path, struct error *error) {
    struct file_header header = {};
    *blocks = (struct block_reader){
        .file = fopen(path, "rbe"), .name = path, .next_offset = sizeof header};
    size_t size = blocks->file ? fread(&header, 1, sizeof header, blocks->file) : 0;
    if (!blocks->file || ferror(blocks->file))
        return cannot_read(blocks, error);
    if (size == 0)
        return fail(error, "'%s' is empty", path);
    if (memcmp(header.signature, signature, MIN(size, sizeof signature)) != 0)
        return fail(error, "'%s' is not a saved trace; --save=FILE writes one", path);
    if (size < sizeof header)
        return fail(error, "'%s' was cut short in its header", path);
    if (le32toh(header.version) != FORMAT_VERSION)
        return fail(error, "'%s' has format version %" PRIu32 "; this trapline reads version %d%s",
                    path, le32toh(header.version), FORMAT_VERSION,
                    header.version ? ", so it needs a newer one" : "");
    if (le32toh(header.machine) != MACHINE)
        return fail(error, "'%s' was saved on another architecture (ELF machine %" PRIu32 ")", path,
                    le32toh(header.machine));
    blocks->zstd = ZSTD_createDCtx();
    ZSTD_DCtx_setParameter(blocks->zstd, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
    return true;
}

bool blocks_damaged(const struct block_reader *blocks, const char *cause, struct error *error) {
    return fail(error, "'%s' is damaged in the block at byte %" PRIu64 ": %s", blocks->name,
                blocks->offset, cause);
}

static bool read_packed(struct block_reader *blocks, size_t size) {
    struct buffer *packed = &blocks->packed;
    for (packed->length = 0; packed->length < size;) {
        size_t step = MIN(size - packed->length, STEP_SIZE);
        if (fread(buffer_reserve(packed, step), step, 1, blocks->file) != 1)
            return false;
        packed->length += step;
    }
    return true;
}

static bool decompress(struct block_reader *blocks, struct error *error) {
    struct buffer *plain = &blocks->plain;
    ZSTD_inBuffer from = {blocks->packed.data, blocks->packed.length, 0};
    for (plain->length = 0; plain->length <= BLOCK_MAX_SIZE;) {
        ZSTD_outBuffer to = {buffer_reserve(plain, STEP_SIZE), STEP_SIZE, 0};
        size_t result = ZSTD_decompressStream(blocks->zstd, &to, &from);
        if (ZSTD_isError(result))
            return blocks_damaged(blocks, ZSTD_getErrorName(result), error);
        plain->length += to.pos;
        if (from.pos == from.size && to.pos < to.size)
            return true;
    }
    return blocks_damaged(blocks, "it is too large", error);
}

// After a power failure, a file system may show zeros in place of the last writes.
static bool ends_in_zeros(struct block_reader *blocks, const char *latest, size_t size) {
    static const char zeros[sizeof(struct block_header)];
    if (size < sizeof zeros || memcmp(latest + size - sizeof zeros, zeros, sizeof zeros) != 0)
        return false;
    while (getc(blocks->file) == 0)
        continue;
    return feof(blocks->file);
}

static enum block_status mismatch(struct block_reader *blocks, const void *bytes, size_t size,
                                  struct error *error) {
    if (ends_in_zeros(blocks, bytes, size))
        return BLOCK_MISSING;
    blocks_damaged(blocks, "its checksum is wrong", error);
    return BLOCK_FAILED;
}

static enum block_status short_read(const struct block_reader *blocks, struct error *error) {
    return !ferror(blocks->file) || cannot_read(blocks, error) ? BLOCK_MISSING : BLOCK_FAILED;
}

enum block_status blocks_read(struct block_reader *blocks, struct error *error) {
    const struct buffer *packed = &blocks->packed;
    struct block_header header;
    blocks->offset = blocks->next_offset;
    if (fread(&header, sizeof header, 1, blocks->file) != 1)
        return short_read(blocks, error);
    if (header.header_checksum != header_checksum(&header))
        return mismatch(blocks, &header, sizeof header, error);
    if (!read_packed(blocks, le32toh(header.size)))
        return short_read(blocks, error);
    if (header.checksum != checksum(packed->data, packed->length))
        return mismatch(blocks, packed->data, packed->length, error);
    blocks->next_offset += sizeof header + packed->length;
    return decompress(blocks, error) ? BLOCK_READ : BLOCK_FAILED;
}

void blocks_close(struct block_reader *blocks) {
    if (blocks->file)
        fclose(blocks->file);
    ZSTD_freeDCtx(blocks->zstd);
    buffer_free(&blocks->packed);
    buffer_free(&blocks->plain);
}
