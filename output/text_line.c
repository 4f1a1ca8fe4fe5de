// What every trace line starts and ends with.
#include "output/text_quote.h"
#include "output/text_sink.h"

enum { PID_WIDTH = 5, NUMBER_WIDTH = 4, RELATIVE_SECONDS_WIDTH = 6 };

static NEVER_INLINE void append_pid(const struct text_options *options, struct buffer *out,
                                    struct task_state *state, const struct task *task) {
    bool named = options->style.identities & IDENTIFY_NAMES;
    bool bracketed = options->pids != PID_ALWAYS;
    size_t start = out->length;
    if (bracketed)
        buffer_append_text(out, "[pid ");
    text_append_aligned(out, (uint64_t)task->tid, bracketed ? PID_WIDTH : 0);
    if (named)
        text_append_task_name(out, task->name);
    buffer_append_text(out, bracketed ? "] " : " ");
    if (named)
        return;
    while (out->length - start <= PID_WIDTH)
        buffer_append_char(out, ' ');
    remember_ids(out, start, state, task);
}

static void append_times(struct text *text, struct text_stream *stream, uint64_t time) {
    const struct text_options *options = text->options;
    struct buffer *out = &stream->writer.buffer;
    if (options->clock) {
        text_append_clock(out, &text->clock, text->run, time);
        buffer_append_char(out, ' ');
    }
    if (options->relative_times) {
        // A call that is shown only once it has returned may have started before the last line.
        uint64_t previous = stream->previous_time ? MIN(stream->previous_time, time) : time;
        stream->previous_time = time;
        if (options->clock)
            buffer_append_text(out, "(+");
        text_append_seconds(out, time - previous, RELATIVE_SECONDS_WIDTH,
                            options->relative_precision);
        buffer_append_text(out, options->clock ? ") " : " ");
    }
}

static void append_address(struct buffer *out, uint64_t address, enum abi abi) {
    buffer_append_char(out, '[');
    for (int shift = abi == ABI_64 ? 60 : 28; shift >= 0; shift -= 4) {
        size_t digit = address == NO_ADDRESS ? 16 : (address >> shift) & 0xf;
        buffer_append_char(out, "0123456789abcdef?"[digit]);
    }
    buffer_append_text(out, "] ");
}

static NEVER_INLINE void append_columns(struct text *text, const struct task_state *state,
                                        uint64_t time, uint64_t address) {
    struct buffer *out = &state->stream->writer.buffer;
    append_times(text, state->stream, time);
    if (text->options->numbers) {
        buffer_append_char(out, '[');
        text_append_aligned(out, state->number, NUMBER_WIDTH);
        buffer_append_text(out, "] ");
    }
    if (text->options->addresses)
        append_address(out, address, state->abi);
}

struct buffer *text_begin_line(struct text *text, const struct task *task, uint64_t time,
                               uint64_t address) {
    const struct text_options *options = text->options;
    struct task_state *state = state_of(text, task);
    struct text_stream *stream = state->stream;
    struct buffer *out = &stream->writer.buffer;
    stream_interrupt(stream, " <unfinished ...>");
    writer_flush_if_full(&stream->writer);
    stream->line_start = writer_position(&stream->writer);
    bool with_pid =
        options->pids == PID_ALWAYS || (options->pids == PID_WHEN_SEVERAL && text->living > 1);
    if (with_pid && !recall_ids(out, state, task))
        append_pid(options, out, state, task);
    if (options->clock || options->relative_times || options->numbers || options->addresses)
        append_columns(text, state, time, address);
    return out;
}

void text_append_frames(struct text *text, struct buffer *out, const struct stack *stack) {
    struct stack shown = shown_part(text, stack);
    buffer_append_char(out, '\n');
    text_append_stack(out, &text->stacks, &shown);
    out->length--; // its last newline comes next, with any held lines
}
