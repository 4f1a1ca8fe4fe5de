// Plays the input as a saved trace into every kind of report. Its first byte chooses the layer that
// the rest stands for, so that checksums and compression do not keep the fuzzer out.
#include "base/alloc.h"
#include "output/fanout.h"
#include "output/saved/load.h"
#include "output/saved/records.h"
#include "output/saved/save.h"
#include "output/saved/varint.h"
#include "output/text.h"
#include "output/writer.h"
#include "summary/counts.h"
#include "summary/report/export/export.h"

#include <elf.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum layer {
    LAYER_FILE,
    LAYER_TAIL,
    LAYER_COMPRESSED,
    LAYER_HEAD,
    LAYER_BLOCK,
    LAYER_RECORDS,
    LAYER_FIELDS,
    LAYER_MASK = 7
};
enum { AS_JSON = 1 << 3, UNABBREVIATED = 1 << 4, WITHOUT_FILES = 1 << 5 };

// clang-format off
static const char run_record[] = {RECORD_RUN_START, 14, 0, 0, 0, 0, 1, 2, 'x', -1, 1, 32, 7, 0, 0, 0};
static const char definitions[] = {
    RECORD_TASK_START, 7, 0, 0, 9, 9, 0, 2, 'a',
    RECORD_TASK_START, 7, 0, 1, 10, 9, 9, 2, 'b',
    RECORD_FILE, 8, 0, 1, 0, 0, 3, '/', 'f', 0,
    RECORD_LOCATION, 11, 0, 2, 'o', 1, 1, 1, 2, 'f', 2, 'c', 7,
    RECORD_STACK, 5, 0, 0, 2, 0, 0,
};
// clang-format on

static struct sink *open_reports(uint8_t choices) {
    static struct text_options text;
    text = (struct text_options){
        .style = {.decoding = {32, .unabbreviated = choices & UNABBREVIATED},
                  .descriptors = UINT8_MAX,
                  .identities = UINT8_MAX},
        .json = choices & AS_JSON,
        .dumps = true,
        .dumped_reads.inverted = true,
        .dumped_writes.inverted = true,
        .clock = CLOCK_FORMAT_TIME,
        .relative_times = true,
        .durations = true,
        .stacks = true,
    };
    static const struct saved_scope scope;
    struct sink *sinks[3 + EXPORT_MASSIF + 1] = {
        text_open(&text, (struct text_destination){open_for_output("/dev/null", 0), .name = ""}),
        counts_open(0),
        save_open("/dev/null", &scope),
    };
    for (enum export_format format = 0; format <= EXPORT_MASSIF; format++)
        sinks[3 + format] = export_open(&(struct export_request){format, "/dev/null"},
                                        &(struct export_options){.style = text.style});
    return fanout_open(sinks, COUNT_OF(sinks));
}

// The records serve as the memory too, and as times once they are made short and positive.
static struct buffer block_of(const char *records, size_t size) {
    struct buffer block = {};
    put_number(&block, COLUMN_COUNT);
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        put_number(&block, size);
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        for (size_t i = 0; i < size; i++)
            buffer_append_char(&block, (char)(records[i] & (column < COLUMN_GAPS ? 0xff : 0x7e)));
    return block;
}

// Each record's kind and length are brought within range, and zeros stand for its last fields.
static struct buffer well_framed(const char *bytes, size_t size) {
    static const char zeros[12];
    struct buffer records = {};
    for (struct cursor input = {bytes, .end = bytes + size}; cursor_left(&input) >= 2;) {
        const uint8_t *head = (const uint8_t *)take_bytes(&input, 2).at;
        struct cursor fields = take_bytes(&input, MIN(head[1] % 64U, cursor_left(&input)));
        put_number(&records, head[0] < 128 ? RECORD_CALL : head[0] % 16);
        put_number(&records, cursor_left(&fields) + sizeof zeros);
        buffer_append(&records, fields.at, cursor_left(&fields));
        buffer_append(&records, zeros, sizeof zeros);
    }
    return records;
}

static void append_block(struct buffer *file, const char *payload, size_t size) {
    uint32_t header[] = {(uint32_t)size, libdeflate_crc32(0, payload, size), 0};
    header[2] = libdeflate_crc32(0, header, 2 * sizeof *header);
    buffer_append(file, header, sizeof header);
    buffer_append(file, payload, size);
}

static void append_opening(struct buffer *file) {
    // A zstd frame's header, and that of a block that is stored as it is.
    static const uint8_t frame[] = {0x28, 0xb5, 0x2f, 0xfd, 0, 0};
    AUTO_BUFFER struct buffer head = block_of(run_record, sizeof run_record);
    AUTO_BUFFER struct buffer payload = {};
    buffer_append(&payload, frame, sizeof frame);
    buffer_append(&payload, &(uint32_t){(uint32_t)head.length << 3}, 3);
    buffer_append(&payload, head.data, head.length);
    buffer_append_text(file, "TRAPLINE");
    buffer_append(file, (uint32_t[]){1, EM_X86_64}, 2 * sizeof(uint32_t));
    append_block(file, payload.data, payload.length);
}

static void play_file(const char *bytes, size_t size, uint8_t choices) {
    enum layer layer = choices & LAYER_MASK;
    AUTO_BUFFER struct buffer file = {};
    if (layer != LAYER_FILE)
        append_opening(&file);
    if (layer == LAYER_COMPRESSED)
        append_block(&file, bytes, size);
    else
        buffer_append(&file, bytes, size);
    AUTO_CLOSE int fd = memfd_create("trace", 0);
    if (write(fd, file.data, file.length) != (ssize_t)file.length)
        abort();
    AUTO_FREE char *path = xasprintf("/proc/self/fd/%d", fd);
    struct saved_trace *trace = saved_trace_open(path, &(struct error){});
    if (!trace)
        return;
    struct sink *sink = open_reports(choices);
    saved_trace_play(trace, sink);
    sink->close(sink);
    saved_trace_close(trace);
}

static void play_blocks(const char *bytes, size_t size, uint8_t choices) {
    enum layer layer = choices & LAYER_MASK;
    AUTO_BUFFER struct buffer head =
        layer == LAYER_HEAD ? block_of(bytes, size) : block_of(run_record, sizeof run_record);
    AUTO_BUFFER struct buffer opening = block_of(definitions, sizeof definitions);
    AUTO_BUFFER struct buffer framed = well_framed(bytes, size);
    AUTO_BUFFER struct buffer rest =
        layer >= LAYER_FIELDS ? block_of(framed.data, framed.length) : block_of(bytes, size);
    struct records *records = records_new();
    if (!records_read_head(records, head.data, head.length)) {
        struct sink *sink = open_reports(choices);
        if (choices & WITHOUT_FILES)
            records_omit_files(records);
        records_start(records, sink);
        if (records_read(records, opening.data, opening.length))
            abort();
        if (layer == LAYER_BLOCK)
            records_read(records, bytes, size);
        else
            records_read(records, rest.data, rest.length);
        if (!records_end(records))
            records_cut_off(records);
        sink->close(sink);
    } else if (layer != LAYER_HEAD) {
        abort();
    }
    records_free(records);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size && (data[0] & LAYER_MASK) <= LAYER_COMPRESSED)
        play_file((const char *)data + 1, size - 1, data[0]);
    else if (size)
        play_blocks((const char *)data + 1, size - 1, data[0]);
    return 0;
}
