// Socket addresses.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <arpa/inet.h>
#include <linux/netlink.h>
#include <sys/un.h>

ENUM(address_family, 4, "AF_???", NAMED(AF_UNSPEC, 0), NAMED(AF_UNIX, 1), NAMED(AF_INET, 2),
     NAMED(AF_AX25, 3), NAMED(AF_IPX, 4), NAMED(AF_APPLETALK, 5), NAMED(AF_NETROM, 6),
     NAMED(AF_BRIDGE, 7), NAMED(AF_ATMPVC, 8), NAMED(AF_X25, 9), NAMED(AF_INET6, 10),
     NAMED(AF_ROSE, 11), NAMED(AF_DECnet, 12), NAMED(AF_NETBEUI, 13), NAMED(AF_SECURITY, 14),
     NAMED(AF_KEY, 15), NAMED(AF_NETLINK, 16), NAMED(AF_PACKET, 17), NAMED(AF_ASH, 18),
     NAMED(AF_ECONET, 19), NAMED(AF_ATMSVC, 20), NAMED(AF_RDS, 21), NAMED(AF_SNA, 22),
     NAMED(AF_IRDA, 23), NAMED(AF_PPPOX, 24), NAMED(AF_WANPIPE, 25), NAMED(AF_LLC, 26),
     NAMED(AF_IB, 27), NAMED(AF_MPLS, 28), NAMED(AF_CAN, 29), NAMED(AF_TIPC, 30),
     NAMED(AF_BLUETOOTH, 31), NAMED(AF_IUCV, 32), NAMED(AF_RXRPC, 33), NAMED(AF_ISDN, 34),
     NAMED(AF_PHONET, 35), NAMED(AF_IEEE802154, 36), NAMED(AF_CAIF, 37), NAMED(AF_ALG, 38),
     NAMED(AF_NFC, 39), NAMED(AF_VSOCK, 40), NAMED(AF_KCM, 41), NAMED(AF_QIPCRTR, 42),
     NAMED(AF_SMC, 43), NAMED(AF_XDP, 44), NAMED(AF_MCTP, 45));
static TYPE(netlink_groups, .size = 4, .radix = RADIX_HEX, .digits = 6);

static void open_spelling(struct decoder *decoder, const char *name, const char *bytes, size_t size,
                          unsigned options) {
    struct value raw = {
        .kind = VALUE_STRING, .options = VALUE_IS_BINARY, .text = bytes, .length = (uint32_t)size};
    label(decoder, name);
    emit(decoder,
         &(struct value){.kind = VALUE_SYMBOLIC, .options = (uint8_t)options, .raw = &raw});
}

static void close_spelling(struct decoder *decoder) {
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}

static void decode_big_endian(struct decoder *decoder, const char *name, const char *bytes,
                              size_t size) {
    open_spelling(decoder, name, bytes, size, 0);
    emit_syntax(decoder, size == sizeof(uint16_t) ? "htons(" : "htonl(");
    emit_number(decoder, RADIX_UNSIGNED, be64toh(load(bytes, size)) >> (64 - 8 * size));
    close_spelling(decoder);
}

static void emit_host(struct decoder *decoder, int family, const char *bytes) {
    char text[INET6_ADDRSTRLEN];
    if (decoder->emitter && inet_ntop(family, bytes, text, sizeof text))
        emit_string(decoder, text, strlen(text), 0);
}

static void decode_unix(struct decoder *decoder, const char *path, size_t size) {
    size = MIN(size, sizeof(struct sockaddr_un) - sizeof(sa_family_t));
    label(decoder, "sun_path");
    if (path[0]) {
        emit_string(decoder, path, strnlen(path, size), 0);
        return;
    }
    emit_mark(decoder, VALUE_PHRASE);
    emit_syntax(decoder, "@");
    label(decoder, "abstract");
    emit_string(decoder, path + 1, size - 1, 0);
    emit_mark(decoder, VALUE_END);
}

static void decode_ipv4(struct decoder *decoder, const char *address) {
    const char *host = address + offsetof(struct sockaddr_in, sin_addr);
    decode_big_endian(decoder, "sin_port", address + offsetof(struct sockaddr_in, sin_port), 2);
    open_spelling(decoder, "sin_addr", host, sizeof(struct in_addr), 0);
    emit_syntax(decoder, "inet_addr(");
    emit_host(decoder, AF_INET, host);
    close_spelling(decoder);
}

static void decode_ipv6(struct decoder *decoder, struct bytes address) {
    const char *host = address.data + offsetof(struct sockaddr_in6, sin6_addr);
    decode_big_endian(decoder, "sin6_port", address.data + offsetof(struct sockaddr_in6, sin6_port),
                      2);
    decode_big_endian(decoder, "sin6_flowinfo",
                      address.data + offsetof(struct sockaddr_in6, sin6_flowinfo), 4);
    open_spelling(decoder, "sin6_addr", host, sizeof(struct in6_addr), VALUE_SELF_NAMING);
    emit_syntax(decoder, "inet_pton(AF_INET6, ");
    emit_host(decoder, AF_INET6, host);
    emit(decoder, &(struct value){
                      .kind = VALUE_SYNTAX, .options = VALUE_WHEN_ALONE, .text = ", &sin6_addr"});
    close_spelling(decoder);
    if (address.size >= sizeof(struct sockaddr_in6))
        decode_member(decoder, "sin6_scope_id", &type_uint,
                      load(host + sizeof(struct in6_addr), 4));
}

static void decode_address(struct decoder *decoder, struct bytes address) {
    static const struct field netlink[] = {
        MEMBER(nl_pid, pid, 4), MEMBER(nl_groups, netlink_groups, 8), {0}};
    if (address.size < sizeof(sa_family_t)) {
        emit_address(decoder, address.address);
        return;
    }
    uint64_t family = load(address.data, sizeof(sa_family_t));
    const char *rest = address.data + sizeof(sa_family_t);
    size_t rest_size = address.size - sizeof(sa_family_t);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "sa_family", &type_address_family, family);
    if (family == AF_UNIX && rest_size) {
        decode_unix(decoder, rest, rest_size);
    } else if (family == AF_INET && address.size >= sizeof(struct sockaddr_in)) {
        decode_ipv4(decoder, address.data);
    } else if (family == AF_INET6 && address.size >= offsetof(struct sockaddr_in6, sin6_scope_id)) {
        decode_ipv6(decoder, address);
    } else if (family == AF_NETLINK && address.size >= sizeof(struct sockaddr_nl)) {
        decode_members(decoder, netlink, address.data);
    } else if (rest_size) {
        label(decoder, "sa_data");
        emit_string(decoder, rest, rest_size, 0);
    }
    emit_mark(decoder, VALUE_END);
}
BLOB(socket_address, sizeof(struct sockaddr_storage), decode_address);
