// One file of trace lines, in which a call's line may stand open until the call returns.
#pragma once

#include "output/writer.h"
#include "syscalls/event.h"

struct text_stream {
    struct writer writer;
    const struct task *open_task; // whose call's line is open, or null
    uint64_t line_start;          // the writer's position at the start of the last line
    uint64_t previous_time;       // of the last line; 0 before the first
    struct buffer held;           // whole lines that wait for the open one to end
};

static inline void stream_end_line(struct text_stream *stream) {
    buffer_append_char(&stream->writer.buffer, '\n');
    stream->open_task = nullptr;
    if (UNLIKELY(stream->held.length)) {
        buffer_append(&stream->writer.buffer, stream->held.data, stream->held.length);
        stream->held.length = 0;
    }
}

// Ends the open line, if there is one, with `mark`.
static inline void stream_interrupt(struct text_stream *stream, const char *mark) {
    if (stream->open_task) {
        buffer_append_text(&stream->writer.buffer, mark);
        stream_end_line(stream);
    }
}

// Adds spaces, at least one, up to the column.
static inline void stream_pad(struct text_stream *stream, size_t column) {
    size_t used = writer_position(&stream->writer) - stream->line_start;
    size_t count = column > used ? column - used : 1;
    enum { USUAL = 32 }; // a fill of fixed size needs no call
    char *at = buffer_reserve(&stream->writer.buffer, count + USUAL);
    memset(at, ' ', USUAL);
    if (UNLIKELY(count > USUAL))
        memset(at, ' ', count);
    buffer_commit(&stream->writer.buffer, at + count);
}
