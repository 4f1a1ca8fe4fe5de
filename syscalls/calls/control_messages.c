// The control data of socket messages.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/network.h"

#include <netinet/in.h>

enum { LARGEST_CONTROL = 32768 };
// Kinds of message that the C library's headers lack.
enum { SECURITY_LABEL = 3, PEER_PIDFD = 4, SENT_PROTOCOL = 52 };

static ENUM(socket_control, 4, "SCM_???", NAMED(SCM_RIGHTS, 1), NAMED(SCM_CREDENTIALS, 2),
            NAMED(SCM_SECURITY, 3), NAMED(SCM_PIDFD, 4), NAMED(SO_TIMESTAMP_OLD, 29),
            NAMED(SO_TIMESTAMPNS_OLD, 35), NAMED(SO_TIMESTAMPING_OLD, 37),
            NAMED(SO_WIFI_STATUS, 41), NAMED(SCM_TIMESTAMPING_OPT_STATS, 54),
            NAMED(SCM_TIMESTAMPING_PKTINFO, 58), NAMED(SO_TXTIME, 61), NAMED(SO_TIMESTAMP_NEW, 63),
            NAMED(SO_TIMESTAMPNS_NEW, 64), NAMED(SO_TIMESTAMPING_NEW, 65),
            NAMED(SCM_DEVMEM_LINEAR, 78), NAMED(SCM_DEVMEM_DMABUF, 79), NAMED(SCM_TS_OPT_ID, 81),
            NAMED(SCM_INQ, 84));
static ENUM(ip_control, 4, "IP_???", NAMED(IP_TOS, 1), NAMED(IP_TTL, 2), NAMED(SCM_SECURITY, 3),
            NAMED(IP_RECVOPTS, 6), NAMED(IP_RETOPTS, 7), NAMED(IP_PKTINFO, 8),
            NAMED(IP_RECVERR, 11), NAMED(IP_ORIGDSTADDR, 20), NAMED(IP_CHECKSUM, 23),
            NAMED(IP_PROTOCOL, 52));
static STRUCT(packet_info, 12, MEMBER(ipi_ifindex, interface, 0),
              MEMBER(ipi_spec_dst, ipv4_address, 4), MEMBER(ipi_addr, ipv4_address, 8));
static RECORD(offender, sizeof(struct sockaddr_in), decode_socket_address);
static STRUCT(queued_error, 32, MEMBER(ee_errno, uint, 0), MEMBER(ee_origin, uchar, 4),
              MEMBER(ee_type, uchar, 5), MEMBER(ee_code, uchar, 6), MEMBER(ee_info, uint, 8),
              MEMBER(ee_data, uint, 12), MEMBER(offender, offender, 16));

static void decode_text(struct decoder *decoder, struct bytes text) {
    emit_string(decoder, text.data, text.size, 0);
}
static BLOB(security_label, 1, decode_text);
static BLOB(destination, sizeof(struct sockaddr_in), decode_socket_address);

static void decode_passed_descriptor(struct decoder *decoder, uint64_t fd) {
    bool sent = decoder->phase == PHASE_ENTRY || decoder->call->syscall->id == SYSCALL_sendmmsg;
    decode_scalar(decoder, sent ? &type_fd : &type_new_fd, fd);
}
static SCALAR(passed_descriptor, 4, decode_passed_descriptor);

// With another hint than the type's own for a number without a name.
static void decode_hinted(struct decoder *decoder, const struct type *type, uint64_t value,
                          const char *hint) {
    if (constant_find(type->constants, value))
        decode_scalar(decoder, type, value);
    else
        emit_unknown(decoder, value, hint);
}

static void decode_protocol(struct decoder *decoder, uint64_t protocol) {
    emit_mark(decoder, VALUE_POINTEE);
    decode_hinted(decoder, &type_ip_protocol, protocol, "IP_???");
    emit_mark(decoder, VALUE_END);
}
static SCALAR(sent_protocol, 4, decode_protocol);

enum shape { ONE, MANY, ONE_TIME, THREE_TIMES };

static const struct content {
    uint8_t level, kind, shape;
    const struct type *type; // of a blob, the size is the least
} contents[] = {
    {SOL_SOCKET, SCM_RIGHTS, MANY, &type_passed_descriptor},
    {SOL_SOCKET, SCM_CREDENTIALS, ONE, &type_ucred},
    {SOL_SOCKET, SECURITY_LABEL, ONE, &type_security_label},
    {SOL_SOCKET, PEER_PIDFD, ONE, &type_passed_descriptor},
    {SOL_SOCKET, SO_TIMESTAMP_OLD, ONE_TIME, &type_timeval},
    {SOL_SOCKET, SO_TIMESTAMPNS_OLD, ONE_TIME, &type_timespec},
    {SOL_SOCKET, SO_TIMESTAMPING_OLD, THREE_TIMES, &type_timespec},
    {SOL_SOCKET, SO_TIMESTAMP_NEW, ONE_TIME, &type_timeval64},
    {SOL_SOCKET, SO_TIMESTAMPNS_NEW, ONE_TIME, &type_timespec64},
    {SOL_SOCKET, SO_TIMESTAMPING_NEW, THREE_TIMES, &type_timespec64},
    {IPPROTO_IP, IP_TOS, MANY, &type_xchar},
    {IPPROTO_IP, IP_TTL, MANY, &type_uint},
    {IPPROTO_IP, SECURITY_LABEL, ONE, &type_security_label},
    {IPPROTO_IP, IP_RECVOPTS, MANY, &type_xchar},
    {IPPROTO_IP, IP_RETOPTS, MANY, &type_xchar},
    {IPPROTO_IP, IP_PKTINFO, ONE, &type_packet_info},
    {IPPROTO_IP, IP_RECVERR, ONE, &type_queued_error},
    {IPPROTO_IP, IP_ORIGDSTADDR, ONE, &type_destination},
    {IPPROTO_IP, IP_CHECKSUM, MANY, &type_uint},
    {IPPROTO_IP, SENT_PROTOCOL, ONE, &type_sent_protocol},
};

// False if the data is too short for it.
static bool decode_content(struct decoder *decoder, const struct content *content,
                           struct bytes data) {
    const struct type *type = content->type;
    size_t size = type_size(type, decoder->call->abi) * (content->shape == THREE_TIMES ? 3 : 1);
    if (data.size < size && content->shape < ONE_TIME)
        return false;
    if (data.size < size)
        emit_syntax(decoder, "???");
    else if (content->shape == MANY)
        decode_elements_in(decoder, type, data, element_limit(decoder));
    else if (content->shape == THREE_TIMES)
        decode_elements_in(decoder, type, (struct bytes){data.data, size, data.address}, SIZE_MAX);
    else if (type->kind == TYPE_BLOB)
        type->contents(decoder, data);
    else
        decode_object(decoder, type, data.data);
    return true;
}

static void decode_data(struct decoder *decoder, uint64_t level, uint64_t kind, struct bytes data) {
    label(decoder, "cmsg_data");
    for (const struct content *content = contents; content < contents + COUNT_OF(contents);
         content++)
        if (content->level == level && content->kind == kind &&
            decode_content(decoder, content, data))
            return;
    emit_string(decoder, data.data, data.size, VALUE_IS_BINARY);
}

static void decode_control_message(struct decoder *decoder, const char *header, struct bytes data) {
    uint64_t level = load(header + word_size(decoder), sizeof(int));
    uint64_t kind = load(header + word_size(decoder) + sizeof(int), sizeof(int));
    const struct type *kinds = level == SOL_SOCKET   ? &type_socket_control
                               : level == IPPROTO_IP ? &type_ip_control
                                                     : &type_xint;
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "cmsg_len", &type_ulong, load_word(decoder, header, 0));
    label(decoder, "cmsg_level");
    decode_hinted(decoder, &type_socket_level, level, "SOL_???");
    decode_member(decoder, "cmsg_type", kinds, kind);
    if (data.size)
        decode_data(decoder, level, kind, data);
    emit_mark(decoder, VALUE_END);
}

static void decode_control(struct decoder *decoder, struct bytes control) {
    size_t header = word_size(decoder) + 2 * sizeof(int);
    if (control.size < header) {
        emit_address(decoder, control.address);
        return;
    }
    emit_mark(decoder, VALUE_ARRAY);
    while (control.size >= header) {
        uint64_t stated = load_word(decoder, control.data, 0);
        size_t size = MAX(header, MIN(stated, control.size));
        decode_control_message(
            decoder, control.data,
            (struct bytes){control.data + header, size - header, control.address + header});
        control = bytes_from(control, MIN(roundup(size, word_size(decoder)), control.size));
        if (stated < header)
            break;
    }
    if (control.size)
        emit_unreadable_rest(decoder, control.address);
    emit_mark(decoder, VALUE_END);
}
BLOB(control, LARGEST_CONTROL, decode_control);
