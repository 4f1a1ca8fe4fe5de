// Socket messages and their control data.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <sys/socket.h>

enum { NAME, NAME_LENGTH, IOVECS, IOVEC_COUNT, CONTROL, CONTROL_LENGTH, MESSAGE_FLAGS }; // words
enum { LARGEST_CONTROL = 32768 };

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
static ENUM(socket_control, 4, "SCM_???", NAMED(SCM_RIGHTS, SCM_RIGHTS),
            NAMED(SCM_CREDENTIALS, SCM_CREDENTIALS));

static void decode_rights(struct decoder *decoder, const char *data, size_t size) {
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t i = 0; i < size / sizeof(int); i++) {
        if (abbreviated_at(decoder, i)) {
            emit_mark(decoder, VALUE_MORE);
            break;
        }
        decode_object(decoder, decoder->phase == PHASE_EXIT ? &type_new_fd : &type_fd,
                      data + i * sizeof(int));
    }
    emit_mark(decoder, VALUE_END);
}

static void decode_control_message(struct decoder *decoder, const char *header, const char *data,
                                   size_t size) {
    uint64_t level = load(header + word_size(decoder), sizeof(int));
    uint64_t type = load(header + word_size(decoder) + sizeof(int), sizeof(int));
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "cmsg_len", &type_ulong, load_word(decoder, header, 0));
    decode_member(decoder, "cmsg_level", &type_socket_level, level);
    decode_member(decoder, "cmsg_type", level == SOL_SOCKET ? &type_socket_control : &type_xint,
                  type);
    label(decoder, "cmsg_data");
    if (level == SOL_SOCKET && type == SCM_RIGHTS && size >= sizeof(int))
        decode_rights(decoder, data, size);
    else if (level == SOL_SOCKET && type == SCM_CREDENTIALS && size >= sizeof(struct ucred))
        decode_object(decoder, &type_ucred, data);
    emit_mark(decoder, VALUE_END);
}

static void decode_control(struct decoder *decoder, struct bytes control) {
    size_t header = word_size(decoder) + 2 * sizeof(int);
    if (control.size < header) {
        emit_address(decoder, control.address);
        return;
    }
    emit_mark(decoder, VALUE_ARRAY);
    for (size_t at = 0; at + header <= control.size;) {
        size_t size = MAX(header, MIN(load_word(decoder, control.data + at, 0), control.size - at));
        decode_control_message(decoder, control.data + at, control.data + at + header,
                               size - header);
        at += roundup(size, word_size(decoder));
    }
    emit_mark(decoder, VALUE_END);
}
static BLOB(control, LARGEST_CONTROL, decode_control);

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

static void follow_message(struct decoder *decoder, uint64_t address, UNUSED uint64_t count) {
    size_t size = type_size(&type_message, decoder->call->abi);
    const char *before = fetch_earlier(decoder, address, size);
    uint32_t offered = before ? (uint32_t)load_word(decoder, before, NAME_LENGTH) : 0;
    const char *after =
        decoder->phase == PHASE_EXIT && succeeded(decoder) ? fetch(decoder, address, size) : NULL;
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
