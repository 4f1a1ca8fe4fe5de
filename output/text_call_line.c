// The line of a call, whole or in two parts.
#include "output/text_dump.h"
#include "output/text_sink.h"
#include "output/text_values.h"
#include "syscalls/arch/abi_names.h"
#include "syscalls/arguments.h"

#include <inttypes.h>

static const struct text_style *style_for(const struct text *text, const struct call *call) {
    return &text->styles[syscall_set_has(&text->options->unabbreviated, call->abi, call->number)];
}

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

#define COLOUR_NAME "\033[33m"
#define COLOUR_RESULT "\033[32m"
#define COLOUR_ERROR "\033[31m"
#define COLOUR_RESET "\033[0m"

// Colours the bytes from `start` to `end` of the buffer, without moving the column.
static void paint(struct text_stream *stream, size_t start, size_t end, const char *colour) {
    struct buffer *out = &stream->writer.buffer;
    size_t before = strlen(colour);
    size_t after = strlen(COLOUR_RESET);
    buffer_reserve(out, before + after);
    memmove(out->data + end + before + after, out->data + end, out->length - end);
    memmove(out->data + start + before, out->data + start, end - start);
    memcpy(out->data + start, colour, before);
    memcpy(out->data + end + before, COLOUR_RESET, after);
    out->length += before + after;
    stream->line_start += before + after;
}

static bool is_raw(const struct text *text, const struct call *call) {
    return syscall_set_has(&text->options->raw, call->abi, call->number);
}

static void append_raw_entry(struct buffer *out, const struct call *call,
                             const struct text_style *style) {
    // No command has these bits, and an unknown command takes every argument.
    struct call raw = *call;
    memset(raw.args, 0xff, sizeof raw.args);
    struct arguments arguments;
    arguments_start(&arguments, &raw);
    struct syscall description = {.name = call->syscall->name, .id = SYSCALL_UNKNOWN};
    while (arguments_next(&arguments))
        description.signature.raw_count =
            MAX(description.signature.raw_count, arguments.next_register);
    raw = *call;
    raw.syscall = &description;
    text_append_entry(out, &raw, style);
}

void text_print_entry(struct text *text, struct task_state *state, const struct call *call) {
    text_note_personality(text, state, call);
    state->number = call->number;
    struct buffer *out = text_begin_line(text, call->task, call->start, call->address);
    size_t start = out->length;
    if (UNLIKELY(is_raw(text, call)))
        append_raw_entry(out, call, &text->options->style);
    else
        text_append_entry(out, call, style_for(text, call));
    if (text->options->colour)
        paint(state->stream, start, start + strcspn(buffer_text(out) + start, "("), COLOUR_NAME);
    state->stream->open_task = call->task;
}

static void print_resumption(struct text *text, const struct event *event) {
    const struct call *call = event->call;
    struct buffer *out = text_begin_line(text, call->task, event->time, call->address);
    buffer_append_text(out, "<... ");
    if (call->syscall->name)
        buffer_append_text(out, call->syscall->name);
    else
        buffer_printf(out, "syscall_%#" PRIx64, call->number);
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

static void append_outcome(const struct text *text, struct text_stream *stream,
                           const struct call *call) {
    struct buffer *out = &stream->writer.buffer;
    const struct text_style *style = style_for(text, call);
    bool raw = UNLIKELY(is_raw(text, call));
    if (raw)
        buffer_append_char(out, ')');
    else
        text_append_exit(out, call, style);
    stream_pad(stream, text->options->result_column);
    buffer_append_text(out, "= ");
    size_t start = out->length;
    if (raw && call->outcome == CALL_RETURNED && !call_errno(call))
        text_append_number(out, RADIX_HEX,
                           call->abi == ABI_32 ? (uint32_t)call->result : (uint64_t)call->result);
    else
        text_append_result(out, call, style);
    if (text->options->colour)
        paint(stream, start, out->length, call_errno(call) ? COLOUR_ERROR : COLOUR_RESULT);
}

static bool is_dumped(const struct text_options *options, const struct call *call) {
    const struct transfer *transfer = &call->syscall->transfer;
    if (LIKELY(!options->dumps) || transfer->shape == TRANSFER_DIRECT)
        return false;
    return (transfer->reads &&
            number_set_has(&options->dumped_reads, (int)call->args[transfer->source_arg])) ||
           (transfer->writes &&
            number_set_has(&options->dumped_writes, (int)call->args[transfer->target_arg]));
}

void text_print_call(struct text *text, struct task_state *state, const struct event *event) {
    const struct call *call = event->call;
    struct text_stream *stream = state->stream;
    struct buffer *out = &stream->writer.buffer;
    if (!call->announced)
        text_print_entry(text, state, call);
    bool is_open = stream->open_task == call->task;
    if (call->outcome == CALL_DETACHED) {
        if (is_open)
            stream_interrupt(stream, " <detached ...>");
        return;
    }
    if (!is_open)
        print_resumption(text, event);

    append_outcome(text, stream, call);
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
