// The line of a call, whole or in two parts.
#include "output/text_dump.h"
#include "output/text_sink.h"
#include "output/text_values.h"
#include "syscalls/arch/abi_names.h"
#include "syscalls/call.h"

void text_note_personality(struct text *text, struct task_state *state, const struct call *call) {
    if (LIKELY(call->abi == state->abi))
        return;
    text->last_abi = state->abi = call->abi;
    if (text->options->quiet & QUIET_PERSONALITY)
        return;
    buffer_printf(text_begin_line(text, call->task, call->start, call->address),
                  "[ Process PID=%d runs in %s mode. ]", call->task->tid, abi_mode_name(call->abi));
    stream_end_line(state->stream);
}

static inline struct buffer *begin_call(struct text *text, struct task_state *state,
                                        const struct call *call) {
    if (UNLIKELY(call->abi != state->abi))
        text_note_personality(text, state, call);
    state->number = call->number;
    return text_begin_line(text, call->task, call->start, call->address);
}

void text_print_entry(struct text *text, struct task_state *state, const struct call *call) {
    struct buffer *out = begin_call(text, state, call);
    size_t start = out->length;
    struct raw_call raw;
    text_append_entry(out, UNLIKELY(is_raw(text, call)) ? call_as_raw(call, &raw) : call,
                      style_for(text, call));
    if (text->options->colour)
        state->stream->line_start += paint_values(out, start, &text->options->palette, true);
    state->stream->open_task = call->task;
}

static void print_resumption(struct text *text, const struct event *event) {
    const struct call *call = event->call;
    struct buffer *out = text_begin_line(text, call->task, event->time, call->address);
    buffer_append_text(out, "<... ");
    text_append_name(out, call);
    buffer_append_text(out, " resumed>");
}

static void append_tampering(struct buffer *out, unsigned tampering) {
    bool result = tampering & TAMPERED_RESULT;
    if (tampering & (TAMPERED_MEMORY | TAMPERED_LENGTH))
        buffer_append_text(out, result ? " (INJECTED: args, retval)" : " (INJECTED: args)");
    else if (result)
        buffer_append_text(out, " (INJECTED)");
    if (tampering & TAMPERED_DELAY)
        buffer_append_text(out, " (DELAYED)");
}

static void append_exit(const struct text *text, struct text_stream *stream,
                        const struct call *call) {
    struct buffer *out = &stream->writer.buffer;
    size_t start = out->length;
    if (UNLIKELY(is_raw(text, call)))
        buffer_append_char(out, ')');
    else
        text_append_exit(out, call, style_for(text, call));
    if (text->options->colour)
        stream->line_start += paint_values(out, start, &text->options->palette, false);
}

static void append_result(const struct text *text, struct text_stream *stream,
                          const struct call *call, const struct text_style *style, bool raw) {
    struct buffer *out = &stream->writer.buffer;
    stream_pad(stream, text->options->result_column);
    buffer_append_text(out, "= ");
    size_t start = out->length;
    if (UNLIKELY(raw) && call->outcome == CALL_RETURNED && !call_errno(call))
        text_append_number(out, RADIX_HEX,
                           call->abi == ABI_32 ? (uint32_t)call->result : (uint64_t)call->result);
    else
        text_append_result(out, call, style);
    if (UNLIKELY(text->options->colour))
        paint_whole(out, start, &text->options->palette, call_errno(call) ? INK_ERROR : INK_RESULT);
}

static bool is_dumped(const struct text_options *options, const struct call *call) {
    const struct transfer *transfer = &call->syscall->transfer;
    if (LIKELY(!options->dumps) || transfer->shape == TRANSFER_DIRECT)
        return false;
    if (moves_several_messages(call))
        return number_set_has(call->syscall->id == SYSCALL_sendmmsg ? &options->dumped_writes
                                                                    : &options->dumped_reads,
                              (int)call->args[0]);
    return (transfer->reads &&
            number_set_has(&options->dumped_reads, (int)call->args[transfer->source_arg])) ||
           (transfer->writes &&
            number_set_has(&options->dumped_writes, (int)call->args[transfer->target_arg]));
}

// False if the line has no result to come.
static NEVER_INLINE bool print_in_parts(struct text *text, struct task_state *state,
                                        const struct event *event) {
    const struct call *call = event->call;
    struct text_stream *stream = state->stream;
    if (!call->announced)
        text_print_entry(text, state, call);
    bool is_open = stream->open_task == call->task;
    if (call->outcome == CALL_DETACHED) {
        if (is_open)
            stream_interrupt(stream, " <detached ...>");
        return false;
    }
    if (!is_open)
        print_resumption(text, event);
    append_exit(text, stream, call);
    return true;
}

void text_print_call(struct text *text, struct task_state *state, const struct event *event) {
    const struct call *call = event->call;
    struct text_stream *stream = state->stream;
    struct buffer *out = &stream->writer.buffer;
    const struct text_style *style = style_for(text, call);
    bool raw = is_raw(text, call);
    if (LIKELY(!call->announced && call->outcome == CALL_RETURNED && !raw &&
               !text->options->colour))
        text_append_call(begin_call(text, state, call), call, style);
    else if (!print_in_parts(text, state, event))
        return;

    append_result(text, stream, call, style, raw);
    if (call->outcome == CALL_RETURNED) {
        if (UNLIKELY(call->tampering))
            append_tampering(out, call->tampering);
        if (text->options->durations) {
            buffer_append_text(out, " <");
            text_append_seconds(out, call->duration, 0, text->options->duration_precision);
            buffer_append_char(out, '>');
        }
    }
    if (is_dumped(text->options, call))
        text_append_dump(out, call);
    text_end_line(text, stream, call->stack);
}
