#include "output/text_dump.h"

#include "output/text_scalars.h"
#include "syscalls/decode.h"

#include <inttypes.h>

enum { ROW_BYTES = 16, LEAST_OFFSET_DIGITS = 5 };

struct dump {
    struct emitter emitter;
    struct buffer *out;
    bool vectored;
    size_t seen;                // buffers if vectored, and otherwise values
    struct buffer *message_out; // with several messages: where each goes once it is complete
    size_t messages;
};

static void append_hex(struct buffer *out, size_t value, unsigned digits) {
    buffer_commit(out, put_binary_digits(buffer_reserve(out, DIGITS_ROOM), value, 4, digits));
}

static void append_row(struct buffer *out, const unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < ROW_BYTES; i++) {
        buffer_append_text(out, i % (ROW_BYTES / 2) ? " " : "  ");
        if (i < count)
            append_hex(out, bytes[i], 2);
        else
            buffer_append_text(out, "  ");
    }
    buffer_append_text(out, "  ");
    for (size_t i = 0; i < ROW_BYTES; i++) {
        unsigned char byte = i < count ? bytes[i] : ' ';
        buffer_append_char(out, (char)(byte >= ' ' && byte <= '~' ? byte : '.'));
    }
    buffer_append_text(out, " |");
}

static void append_rows(struct buffer *out, const char *bytes, size_t length) {
    unsigned digits = LEAST_OFFSET_DIGITS;
    while ((length - 1) >> 4 * digits)
        digits++;
    for (size_t offset = 0; offset < length; offset += ROW_BYTES) {
        buffer_append_text(out, "\n | ");
        append_hex(out, offset, digits);
        append_row(out, (const unsigned char *)bytes + offset, MIN(length - offset, ROW_BYTES));
    }
}

// A message's count of buffers is shown before them, but decoded after.
static void finish_message(struct dump *dump, uint64_t buffer_count) {
    buffer_printf(dump->message_out, "\n = %" PRIu64 " buffers in vector %zu", buffer_count,
                  dump->messages++);
    buffer_append_text(dump->message_out, buffer_text(dump->out));
    dump->out->length = 0;
    dump->seen = 0;
}

// The data is each iov_base, or else the second argument.
static void dump_value(struct emitter *emitter, const struct value *value) {
    struct dump *dump = CONTAINER_OF(emitter, struct dump, emitter);
    if (dump->message_out && value->name && strcmp(value->name, "msg_iovlen") == 0)
        finish_message(dump, value->number);
    if (dump->vectored && !(value->name && strcmp(value->name, "iov_base") == 0))
        return;
    size_t index = dump->seen++;
    if (value->kind != VALUE_STRING || !value->length || (!dump->vectored && index != 1))
        return;
    if (dump->vectored) {
        buffer_append_text(dump->out, "\n * ");
        text_append_number(dump->out, RADIX_UNSIGNED, value->length);
        buffer_append_text(dump->out, " bytes in buffer ");
        text_append_number(dump->out, RADIX_UNSIGNED, index);
    }
    append_rows(dump->out, value->text, value->length);
}

void text_append_dump(struct buffer *out, const struct call *call) {
    AUTO_BUFFER struct buffer message = {};
    bool several = moves_several_messages(call);
    struct dump dump = {.emitter = {dump_value},
                        .out = several ? &message : out,
                        .vectored = call->syscall->transfer.shape != TRANSFER_BUFFER,
                        .message_out = several ? out : nullptr};
    const struct decode_options everything = {.string_limit = INT32_MAX, .unabbreviated = true};
    decode_all_arguments(call, everything, &dump.emitter);
}
