// Socket addresses.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/network.h"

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

ENUM(hardware_kind, 2, "ARPHRD_???", NAMED(ARPHRD_NETROM, 0), NAMED(ARPHRD_ETHER, 1),
     NAMED(ARPHRD_EETHER, 2), NAMED(ARPHRD_AX25, 3), NAMED(ARPHRD_PRONET, 4),
     NAMED(ARPHRD_CHAOS, 5), NAMED(ARPHRD_IEEE802, 6), NAMED(ARPHRD_ARCNET, 7),
     NAMED(ARPHRD_APPLETLK, 8), NAMED(ARPHRD_DLCI, 15), NAMED(ARPHRD_ATM, 19),
     NAMED(ARPHRD_METRICOM, 23), NAMED(ARPHRD_IEEE1394, 24), NAMED(ARPHRD_EUI64, 27),
     NAMED(ARPHRD_INFINIBAND, 32), NAMED(ARPHRD_SLIP, 256), NAMED(ARPHRD_CSLIP, 257),
     NAMED(ARPHRD_SLIP6, 258), NAMED(ARPHRD_CSLIP6, 259), NAMED(ARPHRD_RSRVD, 260),
     NAMED(ARPHRD_ADAPT, 264), NAMED(ARPHRD_ROSE, 270), NAMED(ARPHRD_X25, 271),
     NAMED(ARPHRD_HWX25, 272), NAMED(ARPHRD_CAN, 280), NAMED(ARPHRD_MCTP, 290),
     NAMED(ARPHRD_PPP, 512), NAMED(ARPHRD_CISCO, 513), NAMED(ARPHRD_LAPB, 516),
     NAMED(ARPHRD_DDCMP, 517), NAMED(ARPHRD_RAWHDLC, 518), NAMED(ARPHRD_RAWIP, 519),
     NAMED(ARPHRD_TUNNEL, 768), NAMED(ARPHRD_TUNNEL6, 769), NAMED(ARPHRD_FRAD, 770),
     NAMED(ARPHRD_SKIP, 771), NAMED(ARPHRD_LOOPBACK, 772), NAMED(ARPHRD_LOCALTLK, 773),
     NAMED(ARPHRD_FDDI, 774), NAMED(ARPHRD_BIF, 775), NAMED(ARPHRD_SIT, 776),
     NAMED(ARPHRD_IPDDP, 777), NAMED(ARPHRD_IPGRE, 778), NAMED(ARPHRD_PIMREG, 779),
     NAMED(ARPHRD_HIPPI, 780), NAMED(ARPHRD_ASH, 781), NAMED(ARPHRD_ECONET, 782),
     NAMED(ARPHRD_IRDA, 783), NAMED(ARPHRD_FCPP, 784), NAMED(ARPHRD_FCAL, 785),
     NAMED(ARPHRD_FCPL, 786), NAMED(ARPHRD_FCFABRIC, 787), NAMED(ARPHRD_IEEE802_TR, 800),
     NAMED(ARPHRD_IEEE80211, 801), NAMED(ARPHRD_IEEE80211_PRISM, 802),
     NAMED(ARPHRD_IEEE80211_RADIOTAP, 803), NAMED(ARPHRD_IEEE802154, 804),
     NAMED(ARPHRD_IEEE802154_MONITOR, 805), NAMED(ARPHRD_PHONET, 820),
     NAMED(ARPHRD_PHONET_PIPE, 821), NAMED(ARPHRD_CAIF, 822), NAMED(ARPHRD_IP6GRE, 823),
     NAMED(ARPHRD_NETLINK, 824), NAMED(ARPHRD_6LOWPAN, 825), NAMED(ARPHRD_VSOCKMON, 826),
     NAMED(ARPHRD_NONE, 0xfffe), NAMED(ARPHRD_VOID, 0xffff));
static ENUM(packet_kind, 1, "PACKET_???", NAMED(PACKET_HOST, 0), NAMED(PACKET_BROADCAST, 1),
            NAMED(PACKET_MULTICAST, 2), NAMED(PACKET_OTHERHOST, 3), NAMED(PACKET_OUTGOING, 4),
            NAMED(PACKET_LOOPBACK, 5), NAMED(PACKET_USER, 6), NAMED(PACKET_KERNEL, 7));

void open_spelling(struct decoder *decoder, const char *bytes, size_t size, unsigned options) {
    struct value raw = {
        .kind = VALUE_STRING, .options = VALUE_IS_BINARY, .text = bytes, .length = (uint32_t)size};
    emit(decoder,
         &(struct value){.kind = VALUE_SYMBOLIC, .options = (uint8_t)options, .raw = &raw});
}

static void close_spelling(struct decoder *decoder) {
    emit_syntax(decoder, ")");
    emit_mark(decoder, VALUE_END);
}

static void decode_swapped(struct decoder *decoder, struct bytes number, const struct type *type) {
    open_spelling(decoder, number.data, number.size, 0);
    emit_syntax(decoder, number.size == sizeof(uint16_t) ? "htons(" : "htonl(");
    decode_scalar(decoder, type, be64toh(load(number.data, number.size)) >> (64 - 8 * number.size));
    close_spelling(decoder);
}

static void decode_big_endian(struct decoder *decoder, struct bytes number) {
    decode_swapped(decoder, number, &type_uint);
}
RECORD(port, 2, decode_big_endian);
static RECORD(flow, 4, decode_big_endian);

// Zero is `00`.
static void decode_address_byte(struct decoder *decoder, uint64_t byte) {
    emit(decoder, &(struct value){.radix = byte ? RADIX_HEX : RADIX_UNSIGNED,
                                  .number = byte,
                                  .digits = byte ? 0 : 2});
}
SCALAR(address_byte, 1, decode_address_byte);

static void decode_link_protocol(struct decoder *decoder, struct bytes number) {
    decode_swapped(decoder, number, &type_ether_protocol);
}
static RECORD(link_protocol, 2, decode_link_protocol);

// The loopback device is the first of every network namespace. Other names need the live system.
static void decode_interface(struct decoder *decoder, uint64_t index) {
    if (index != 1) {
        emit_number(decoder, RADIX_UNSIGNED, index);
        return;
    }
    emit_symbolic(decoder, RADIX_UNSIGNED, index);
    emit_syntax(decoder, "if_nametoindex(");
    emit_string(decoder, "lo", 2, 0);
    close_spelling(decoder);
}
SCALAR(interface, 4, decode_interface);

static void emit_host(struct decoder *decoder, int family, const char *bytes) {
    char text[INET6_ADDRSTRLEN];
    if (decoder->emitter && inet_ntop(family, bytes, text, sizeof text))
        emit_string(decoder, text, strlen(text), 0);
}

static void decode_ipv4_address(struct decoder *decoder, struct bytes host) {
    open_spelling(decoder, host.data, host.size, 0);
    emit_syntax(decoder, "inet_addr(");
    emit_host(decoder, AF_INET, host.data);
    close_spelling(decoder);
}
RECORD(ipv4_address, sizeof(struct in_addr), decode_ipv4_address);

void decode_ipv6_address(struct decoder *decoder, const char *name, const char *bytes) {
    label(decoder, name);
    open_spelling(decoder, bytes, sizeof(struct in6_addr), VALUE_SELF_NAMING);
    emit_syntax(decoder, "inet_pton(AF_INET6, ");
    emit_host(decoder, AF_INET6, bytes);
    emit(decoder,
         &(struct value){.kind = VALUE_SYNTAX, .options = VALUE_WHEN_ALONE, .text = ", &"});
    emit(decoder, &(struct value){.kind = VALUE_SYNTAX, .options = VALUE_WHEN_ALONE, .text = name});
    close_spelling(decoder);
}

void spell_hardware_address(struct decoder *decoder, const char *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)bytes[i];
        emit_syntax(decoder, (char[]){digits[byte >> 4], digits[byte & 15],
                                      i + 1 < size ? ':' : '\0', '\0'});
    }
    emit_mark(decoder, VALUE_END);
}

void decode_hardware_address(struct decoder *decoder, const char *name, const char *bytes,
                             size_t size) {
    label(decoder, name);
    open_spelling(decoder, bytes, size, 0);
    spell_hardware_address(decoder, bytes, size);
}

static void decode_unix(struct decoder *decoder, struct bytes address) {
    const char *path = address.data + sizeof(sa_family_t);
    size_t size = MIN(address.size, sizeof(struct sockaddr_un)) - sizeof(sa_family_t);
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

void decode_internet_members(struct decoder *decoder, struct bytes address) {
    static const struct field ipv4[] = {
        MEMBER(sin_port, port, 2), MEMBER(sin_addr, ipv4_address, 4), {}};
    static const struct field ipv6[] = {
        MEMBER(sin6_port, port, 2), MEMBER(sin6_flowinfo, flow, 4), {}};
    if (load(address.data, sizeof(sa_family_t)) == AF_INET) {
        decode_members(decoder, ipv4, address.data);
        return;
    }
    struct sockaddr_in6 whole = {};
    memcpy(&whole, address.data, MIN(address.size, sizeof whole));
    decode_members(decoder, ipv6, address.data);
    decode_ipv6_address(decoder, "sin6_addr", (const char *)&whole.sin6_addr);
    bool local =
        IN6_IS_ADDR_LINKLOCAL(&whole.sin6_addr) || IN6_IS_ADDR_MC_LINKLOCAL(&whole.sin6_addr);
    if (address.size > offsetof(struct sockaddr_in6, sin6_scope_id))
        decode_member(decoder, "sin6_scope_id", local ? &type_interface : &type_uint,
                      whole.sin6_scope_id);
}

static void decode_netlink(struct decoder *decoder, struct bytes address) {
    static const struct field members[] = {
        MEMBER(nl_pid, pid, 4), MEMBER(nl_groups, netlink_groups, 8), {}};
    decode_nonzero_member(decoder, "nl_pad", &type_xshort, load(address.data + 2, 2));
    decode_members(decoder, members, address.data);
}

static const struct field packet_members[] = {
    MEMBER(sll_protocol, link_protocol, 2), MEMBER(sll_ifindex, interface, 4),
    MEMBER(sll_hatype, hardware_kind, 8),   MEMBER(sll_pkttype, packet_kind, 10),
    MEMBER(sll_halen, uchar, 11),           {}};

static void decode_link_address(struct decoder *decoder, struct bytes address) {
    struct bytes link = bytes_from(address, 12);
    size_t present = link.size;
    link.size = load(address.data + 11, 1);
    if (!link.size)
        return;
    label(decoder, "sll_addr");
    decode_elements_in(decoder, &type_address_byte, link, present);
}

static const struct address_form common_forms[] = {
    {AF_UNIX, sizeof(sa_family_t) + 1, .decode = decode_unix},
    {AF_INET, sizeof(struct sockaddr_in), .decode = decode_internet_members},
    {AF_INET6, offsetof(struct sockaddr_in6, sin6_scope_id), .decode = decode_internet_members},
    {AF_NETLINK, sizeof(struct sockaddr_nl), .decode = decode_netlink},
    {AF_PACKET, 20, packet_members, decode_link_address},
    {}};

static const struct address_form *find_form(const struct address_form *form, uint64_t family,
                                            size_t size) {
    for (; form->size; form++)
        if (form->family == family && form->size <= size)
            return form;
    return nullptr;
}

void decode_socket_address(struct decoder *decoder, struct bytes address) {
    if (address.size < sizeof(sa_family_t)) {
        emit_address(decoder, address.address);
        return;
    }
    address.size = MIN(address.size, sizeof(struct sockaddr_storage));
    uint64_t family = load(address.data, sizeof(sa_family_t));
    const struct address_form *form = find_form(common_forms, family, address.size);
    if (!form)
        form = find_form(rare_address_forms, family, address.size);
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "sa_family", &type_address_family, family);
    if (form && form->members)
        decode_members(decoder, form->members, address.data);
    if (form && form->decode)
        form->decode(decoder, address);
    if (!form && address.size > sizeof(sa_family_t)) {
        label(decoder, "sa_data");
        emit_string(decoder, address.data + sizeof(sa_family_t), address.size - sizeof(sa_family_t),
                    0);
    }
    emit_mark(decoder, VALUE_END);
}

// The length is an int, so a huge one is negative.
static void follow_address(struct decoder *decoder, uint64_t address, uint64_t size) {
    size = size > INT32_MAX ? 0 : MIN(size, sizeof(struct sockaddr_storage));
    const char *data = fetch(decoder, address, size);
    decode_socket_address(decoder, (struct bytes){data, data ? size : 0, address});
}

static void plan_address(struct capture_step *step, const struct detail *) {
    step->limit = sizeof(struct sockaddr_storage);
}
POINTER(socket_address, follow_address, .plan = plan_address);
