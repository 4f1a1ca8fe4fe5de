// The blocks of a saved trace, once decompressed, back to events. Whatever the bytes, the events
// keep the promises of syscalls/event.h.
#pragma once

#include "output/saved/format.h"

struct records;

struct records *records_new(void);
void records_free(struct records *records);

// The first block describes the run. Returns null, or what is wrong with the block.
const char *records_read_head(struct records *records, const char *block, size_t size);
const struct run *records_run(const struct records *records);
const struct saved_scope *records_scope(const struct records *records);

void records_omit_files(struct records *records);
// Sends EVENT_RUN_START to the sink that will get the other blocks' events.
void records_start(struct records *records, struct sink *sink);
// Returns null, or what is wrong with the block. After that, only records_cut_off may follow.
const char *records_read(struct records *records, const char *block, size_t size);
// Null until EVENT_RUN_END has been sent.
const struct run_end *records_end(const struct records *records);
// Ends the pending calls, the tasks and the run, as if tracing had been interrupted.
void records_cut_off(struct records *records);
