// Socket messages.
#include "syscalls/calls/network.h"

#include <sys/uio.h>

enum { NAME, NAME_LENGTH, IOVECS, IOVEC_COUNT, CONTROL, CONTROL_LENGTH, MESSAGE_FLAGS }; // words
enum { MESSAGE_LENGTH = 7, ENTRY_WORDS }; // in an array of messages

FLAGS(message_flags, 4, "MSG_???", NAMED(MSG_OOB, 0x1), NAMED(MSG_PEEK, 0x2),
      NAMED(MSG_DONTROUTE, 0x4), NAMED(MSG_CTRUNC, 0x8), NAMED(MSG_PROBE, 0x10),
      NAMED(MSG_TRUNC, 0x20), NAMED(MSG_DONTWAIT, 0x40), NAMED(MSG_EOR, 0x80),
      NAMED(MSG_WAITALL, 0x100), NAMED(MSG_FIN, 0x200), NAMED(MSG_SYN, 0x400),
      NAMED(MSG_CONFIRM, 0x800), NAMED(MSG_RST, 0x1000), NAMED(MSG_ERRQUEUE, 0x2000),
      NAMED(MSG_NOSIGNAL, 0x4000), NAMED(MSG_MORE, 0x8000), NAMED(MSG_WAITFORONE, 0x10000),
      NAMED(MSG_SENDPAGE_NOTLAST, 0x20000), NAMED(MSG_BATCH, 0x40000),
      NAMED(MSG_NO_SHARED_FRAGS, 0x80000), NAMED(MSG_SOCK_DEVMEM, 0x2000000),
      NAMED(MSG_ZEROCOPY, 0x4000000), NAMED(MSG_FASTOPEN, 0x20000000),
      NAMED(MSG_CMSG_CLOEXEC, 0x40000000), NAMED(MSG_CMSG_COMPAT, 0x80000000));

static void decode_header(struct decoder *decoder, const char *header, uint32_t offered,
                          uint64_t filled) {
    uint32_t name_length = (uint32_t)load_word(decoder, header, NAME_LENGTH);
    uint64_t iovec_count = load_word(decoder, header, IOVEC_COUNT);
    uint64_t control_length = load_word(decoder, header, CONTROL_LENGTH);
    emit_mark(decoder, VALUE_STRUCT);
    label(decoder, "msg_name");
    decode_pointee(decoder, &type_socket_address, load_word(decoder, header, NAME),
                   MIN(offered, name_length));
    decode_member(decoder, "msg_namelen", &type_int, offered);
    if (offered != name_length) {
        emit_mark(decoder, VALUE_CHANGED);
        decode_scalar(decoder, &type_int, name_length);
    }
    label(decoder, "msg_iov");
    decode_iovecs(decoder, load_word(decoder, header, IOVECS), iovec_count, filled);
    decode_member(decoder, "msg_iovlen", &type_ulong, iovec_count);
    if (control_length) {
        label(decoder, "msg_control");
        decode_pointee(decoder, &type_control, load_word(decoder, header, CONTROL), control_length);
    }
    decode_member(decoder, "msg_controllen", &type_ulong, control_length);
    decode_member(decoder, "msg_flags", &type_message_flags,
                  load_word(decoder, header, MESSAGE_FLAGS));
    emit_mark(decoder, VALUE_END);
}

static void follow_message(struct decoder *decoder, uint64_t address, uint64_t) {
    size_t size = type_size(&type_message, decoder->call->abi);
    const char *before = fetch_earlier(decoder, address, size);
    uint32_t offered = before ? (uint32_t)load_word(decoder, before, NAME_LENGTH) : 0;
    const char *after = is_output(decoder) ? fetch_returned(decoder, address, size) : nullptr;
    if (!before) {
        emit_address(decoder, address);
    } else if (decoder->phase == PHASE_ENTRY) {
        decode_header(decoder, before, offered, UINT64_MAX);
    } else if (after) {
        decode_header(decoder, after, offered, (uint64_t)decoder->call->result);
    } else {
        emit_mark(decoder, VALUE_STRUCT);
        decode_member(decoder, "msg_namelen", &type_int, offered);
        emit_mark(decoder, VALUE_END);
    }
}

static void plan_message(struct capture_step *step, const struct detail *detail) {
    step->shape = CAPTURE_MESSAGE;
    step->limit = iovec_limit(detail);
}

POINTER(message, follow_message, .size = SIZES(56, 28), .plan = plan_message,
        .holds_descriptors = true);

// The first `done` messages have a length.
static void decode_entries(struct decoder *decoder, uint64_t address, uint64_t count,
                           uint64_t done) {
    size_t size = ENTRY_WORDS * word_size(decoder);
    bool received = decoder->call->syscall->id != SYSCALL_sendmmsg;
    size_t limit = decoder->recording ? UIO_MAXIOV : MIN(element_limit(decoder), UIO_MAXIOV);
    struct array entries;
    if (!open_array(decoder, &entries, address, size, MIN(count, UIO_MAXIOV), limit))
        return;
    entries.goes_on |= count > UIO_MAXIOV;
    for (size_t i = 0; i < entries.shown; i++) {
        const char *entry = entries.data + i * size;
        const char *before = received ? fetch_earlier(decoder, address + i * size, size) : nullptr;
        uint32_t length = (uint32_t)load_word(decoder, entry, MESSAGE_LENGTH);
        emit_mark(decoder, VALUE_STRUCT);
        label(decoder, "msg_hdr");
        decode_header(decoder, entry,
                      (uint32_t)load_word(decoder, before ? before : entry, NAME_LENGTH),
                      received ? length : UINT64_MAX);
        if (i < done)
            decode_member(decoder, "msg_len", &type_uint, length);
        emit_mark(decoder, VALUE_END);
    }
    close_array(decoder, &entries);
}

static void follow_sent(struct decoder *decoder, uint64_t address, uint64_t count) {
    // What was to be sent is shown even if none of it went.
    const struct call *call = decoder->call;
    struct call sent = *call;
    sent.result = MAX(sent.result, 0);
    decoder->call = &sent;
    decode_entries(decoder, address, count, (uint64_t)sent.result);
    decoder->call = call;
}

static void plan_messages(struct capture_step *step, const struct detail *detail) {
    step->shape = CAPTURE_MESSAGES;
    step->limit = iovec_limit(detail);
}
POINTER(sent_messages, follow_sent, .plan = plan_messages, .holds_descriptors = true);

// Shows nothing, but keeps the lengths that the call will overwrite.
static void follow_offered(struct decoder *decoder, uint64_t address, uint64_t count) {
    fetch_some(decoder, address, MIN(count, UIO_MAXIOV) * ENTRY_WORDS * word_size(decoder));
}

static void plan_offered(struct capture_step *step, const struct detail *) {
    step->unit = ENTRY_WORDS * sizeof(uint64_t);
    step->limit = UIO_MAXIOV * step->unit;
}
POINTER(offered_messages, follow_offered, .plan = plan_offered);

static void follow_received(struct decoder *decoder, uint64_t address, uint64_t count) {
    decode_entries(decoder, address, count, count);
}

// Only a stop tells the tracer of descriptors that arrive in this way.
static void plan_received(struct capture_step *step, const struct detail *detail) {
    plan_messages(step, detail);
    if (detail->files)
        step->shape = CAPTURE_NOTHING;
}
POINTER(received_messages, follow_received, .plan = plan_received, .holds_descriptors = true);
