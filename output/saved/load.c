#include "output/saved/load.h"

#include "base/alloc.h"
#include "output/saved/blocks.h"
#include "output/saved/records.h"

#include <inttypes.h>
#include <stdlib.h>

struct saved_trace {
    struct block_reader blocks;
    struct records *records;
};

bool is_saved_trace(const char *path) {
    return blocks_have_signature(path);
}

typedef const char *block_parser(struct records *records, const char *block, size_t size);

static enum block_status next_block(struct saved_trace *trace, block_parser *parse,
                                    struct error *error) {
    enum block_status status = blocks_read(&trace->blocks, error);
    if (status != BLOCK_READ)
        return status;
    const char *fault = parse(trace->records, trace->blocks.plain.data, trace->blocks.plain.length);
    return !fault || blocks_damaged(&trace->blocks, fault, error) ? BLOCK_READ : BLOCK_FAILED;
}

struct saved_trace *saved_trace_open(const char *path, struct error *error) {
    struct saved_trace *trace = NEW(struct saved_trace);
    trace->records = records_new();
    enum block_status status = blocks_open(&trace->blocks, path, error)
                                   ? next_block(trace, records_read_head, error)
                                   : BLOCK_FAILED;
    if (status == BLOCK_READ)
        return trace;
    if (status == BLOCK_MISSING)
        fail(error, "'%s' was cut short before its first block ended", path);
    saved_trace_close(trace);
    return nullptr;
}

const struct run *saved_trace_run(const struct saved_trace *trace) {
    return records_run(trace->records);
}

const struct saved_scope *saved_trace_scope(const struct saved_trace *trace) {
    return records_scope(trace->records);
}

const struct run_end *saved_trace_end(const struct saved_trace *trace) {
    return records_end(trace->records);
}

void saved_trace_omit_files(struct saved_trace *trace) {
    records_omit_files(trace->records);
}

bool saved_trace_play(struct saved_trace *trace, struct sink *sink) {
    struct error error;
    enum block_status status = BLOCK_READ;
    records_start(trace->records, sink);
    while (status == BLOCK_READ && !saved_trace_end(trace) && sink_flush(sink))
        status = next_block(trace, records_read, &error);
    if (!saved_trace_end(trace))
        records_cut_off(trace->records);
    sink_flush(sink); // the trace comes before a message about its end
    if (status == BLOCK_MISSING)
        diag("'%s' was cut short; this is the run up to its last whole block, at byte %" PRIu64,
             trace->blocks.name, trace->blocks.offset);
    if (status == BLOCK_FAILED)
        diag("%s; this is the run up to there", error.message);
    return status != BLOCK_FAILED;
}

void saved_trace_close(struct saved_trace *trace) {
    blocks_close(&trace->blocks);
    records_free(trace->records);
    free(trace);
}
