// The values of socket options.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/network.h"
#include "syscalls/calls/spelling.h"

#include <netinet/in.h>

#include <linux/icmp.h>
#include <linux/if_packet.h>
#include <linux/netlink.h>
#include <linux/tipc.h>

enum { LARGEST_STRUCT = 288, LARGEST_LIST = 4096 };
// Options that Linux 6.1's headers lack.
enum { PASS_PIDFD = 76, PEER_PIDFD, RECEIVE_PRIORITY = 82, PASS_RIGHTS, IN_QUEUE };
enum { LOCAL_PORT_RANGE = 51, LOCAL_PROTOCOL }; // IPPROTO_IP
enum { ADD_KEY = 38 };                          // IPPROTO_TCP

static STRUCT(linger, 8, MEMBER(l_onoff, int, 0), MEMBER(l_linger, int, 4));
STRUCT(ucred, 12, MEMBER(pid, pid, 0), MEMBER(uid, uid, 4), MEMBER(gid, uid, 8));
static STRUCT(ip_membership, 8, MEMBER(imr_multiaddr, ipv4_address, 0),
              MEMBER(imr_interface, ipv4_address, 4));
static RECORD(stored_address, sizeof(struct sockaddr_storage), decode_socket_address);
static STRUCT(group_request, SIZES(136, 132), MEMBER(gr_interface, interface, 0),
              MEMBER(gr_group, stored_address, 8, .offset32 = 4));
static STRUCT(packet_ring, 16, MEMBER(tp_block_size, uint, 0), MEMBER(tp_block_nr, uint, 4),
              MEMBER(tp_frame_size, uint, 8), MEMBER(tp_frame_nr, uint, 12));
static STRUCT(packet_statistics, 12, MEMBER(tp_packets, uint, 0), MEMBER(tp_drops, uint, 4),
              MEMBER(tp_freeze_q_cnt, uint, 8));
static ENUM(membership_kind, 2, "PACKET_MR_???", NAMED(PACKET_MR_MULTICAST, 0),
            NAMED(PACKET_MR_PROMISC, 1), NAMED(PACKET_MR_ALLMULTI, 2), NAMED(PACKET_MR_UNICAST, 3));
static ENUM(icmp_kind, 4, "ICMP_???", NAMED(ICMP_ECHOREPLY, 0), NAMED(ICMP_DEST_UNREACH, 3),
            NAMED(ICMP_SOURCE_QUENCH, 4), NAMED(ICMP_REDIRECT, 5), NAMED(ICMP_ECHO, 8),
            NAMED(ICMP_TIME_EXCEEDED, 11), NAMED(ICMP_PARAMETERPROB, 12), NAMED(ICMP_TIMESTAMP, 13),
            NAMED(ICMP_TIMESTAMPREPLY, 14), NAMED(ICMP_INFO_REQUEST, 15),
            NAMED(ICMP_INFO_REPLY, 16), NAMED(ICMP_ADDRESS, 17), NAMED(ICMP_ADDRESSREPLY, 18));
static ENUM(importance, 4, "TIPC_???_IMPORTANCE", NAMED(TIPC_LOW_IMPORTANCE, 0),
            NAMED(TIPC_MEDIUM_IMPORTANCE, 1), NAMED(TIPC_HIGH_IMPORTANCE, 2),
            NAMED(TIPC_CRITICAL_IMPORTANCE, 3));
static FLAGS(group_flags, 4, "TIPC_GROUP_???", NAMED(TIPC_GROUP_LOOPBACK, 0x1),
             NAMED(TIPC_GROUP_MEMBER_EVTS, 0x2));
static STRUCT(tipc_group, 16, MEMBER(type, uint, 0), MEMBER(instance, uint, 4),
              MEMBER(scope, tipc_scope, 8), MEMBER(flags, group_flags, 12));
static FLAGS(key_flags, 1, "TCP_AO_KEYF_???", NAMED(TCP_AO_KEYF_IFINDEX, 0x1),
             NAMED(TCP_AO_KEYF_EXCLUDE_OPT, 0x2));
static TYPE(rehash, .size = 4, .value_kind = VALUE_CONSTANT, .radix = RADIX_SIGNED,
            .constants = TABLE("SOCK_TXREHASH_???", NAMES(NAMED(SOCK_TXREHASH_DISABLED, 0),
                                                          NAMED(SOCK_TXREHASH_ENABLED, 1),
                                                          NAMED(SOCK_TXREHASH_DEFAULT, 255))));

static void decode_ipv6_membership(struct decoder *decoder, struct bytes request) {
    emit_mark(decoder, VALUE_STRUCT);
    decode_ipv6_address(decoder, "ipv6mr_multiaddr", request.data);
    decode_member(decoder, "ipv6mr_interface", &type_interface, load(request.data + 16, 4));
    emit_mark(decoder, VALUE_END);
}
static RECORD(ipv6_membership, 20, decode_ipv6_membership);

static void decode_packet_membership(struct decoder *decoder, struct bytes request) {
    static const struct field members[] = {MEMBER(mr_ifindex, interface, 0),
                                           MEMBER(mr_type, membership_kind, 4),
                                           MEMBER(mr_alen, ushort, 6),
                                           {}};
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, members, request.data);
    decode_hardware_address(decoder, "mr_address", request.data + 8,
                            MIN(load(request.data + 6, 2), 8));
    emit_mark(decoder, VALUE_END);
}
static RECORD(packet_membership, 16, decode_packet_membership);

static void decode_port_range(struct decoder *decoder, uint64_t range) {
    emit_number(decoder, RADIX_HEX, range);
    if (!range || (range >> 16 && range >> 16 < (range & UINT16_MAX)))
        return;
    open_names(decoder, VALUE_COMMENT);
    decode_nonzero_member(decoder, "low", &type_ushort, range & UINT16_MAX);
    emit_syntax(decoder, "..");
    decode_nonzero_member(decoder, "high", &type_ushort, range >> 16);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(port_range, 4, decode_port_range);

// The kernel takes the types that a short value leaves out to be filtered.
static void decode_icmp_filter(struct decoder *decoder, struct bytes filter) {
    uint32_t types = UINT32_MAX;
    memcpy(&types, filter.data, filter.size);
    bool inverted = __builtin_popcount(types) > 16;
    emit_mark(decoder, inverted ? VALUE_INVERTED_SET : VALUE_SET);
    for (uint32_t left = inverted ? ~types : types; left; left &= left - 1)
        decode_scalar(decoder, &type_icmp_kind, (uint64_t)__builtin_ctz(left));
    emit_mark(decoder, VALUE_END);
}
static BLOB(icmp_filter, 4, decode_icmp_filter);

static void decode_groups(struct decoder *decoder, struct bytes groups) {
    decode_elements_in(decoder, &type_uint, groups, element_limit(decoder));
}
static BLOB(netlink_groups, LARGEST_LIST, decode_groups);

static void decode_tcp_key(struct decoder *decoder, struct bytes given) {
    enum { LONGEST_KEY = 80 };
    static const struct field first[] = {MEMBER(addr, stored_address, 0),
                                         MEMBER(prefix, uchar, 202),
                                         MEMBER(alg_name, string, 128, .length = 64),
                                         MEMBER(ifindex, interface, 192),
                                         {}};
    static const struct field second[] = {MEMBER(sndid, uchar, 203),
                                          MEMBER(rcvid, uchar, 204),
                                          MEMBER(maclen, uchar, 205),
                                          MEMBER(keyflags, key_flags, 206),
                                          {}};
    char key[LARGEST_STRUCT] = {};
    memcpy(key, given.data, given.size);
    uint64_t length = load(key + 207, 1);
    emit_mark(decoder, VALUE_STRUCT);
    decode_members(decoder, first, key);
    decode_member(decoder, "set_current", &type_uint, load(key + 196, 1) & 1);
    decode_member(decoder, "set_rnext", &type_uint, load(key + 196, 1) >> 1 & 1);
    decode_members(decoder, second, key);
    label(decoder, "key");
    emit_string(decoder, key + 208, MIN(length, LONGEST_KEY), VALUE_IS_BINARY);
    decode_member(decoder, "keylen", &type_uchar, length);
    emit_mark(decoder, VALUE_END);
}
static BLOB(tcp_key, LARGEST_STRUCT, decode_tcp_key);

// What becomes of a value that does not have the size of its type.
enum fit {
    AT_LEAST,    // a shorter one is shown as an address
    EXACTLY,     // so is a longer one
    OR_BYTES,    // either is shown in hexadecimal
    ANY_SIZE,    // it is read whole all the same
    AS_IT_COMES, // what getsockopt cut short is shown as far as it goes
};

enum { SET = 1, GET = 2, BOTH = SET | GET };

static const struct option {
    uint16_t level, name;
    uint8_t calls, fit;
    const struct type *type;
} options[] = {
    {SOL_SOCKET, SO_LINGER, BOTH, AS_IT_COMES, &type_linger},
    {SOL_SOCKET, SO_PEERCRED, GET, AS_IT_COMES, &type_ucred},
    {SOL_SOCKET, SO_ERROR, GET, AS_IT_COMES, &type_error_number},
    {SOL_SOCKET, SO_ATTACH_FILTER, SET, EXACTLY, &type_socket_program},
    {SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF, SET, EXACTLY, &type_socket_program},
    {SOL_SOCKET, SO_TXREHASH, BOTH, AS_IT_COMES, &type_rehash},
    {SOL_SOCKET, PEER_PIDFD, GET, AS_IT_COMES, &type_new_fd},
    {IPPROTO_IP, IP_ADD_MEMBERSHIP, SET, AT_LEAST, &type_ip_membership},
    {IPPROTO_IP, IP_DROP_MEMBERSHIP, SET, AT_LEAST, &type_ip_membership},
    {IPPROTO_IP, MCAST_JOIN_GROUP, SET, AT_LEAST, &type_group_request},
    {IPPROTO_IP, MCAST_LEAVE_GROUP, SET, AT_LEAST, &type_group_request},
    {IPPROTO_IP, LOCAL_PORT_RANGE, BOTH, OR_BYTES, &type_port_range},
    {IPPROTO_IP, LOCAL_PROTOCOL, GET, OR_BYTES, &type_ip_protocol},
    {IPPROTO_IPV6, IPV6_ADD_MEMBERSHIP, SET, AT_LEAST, &type_ipv6_membership},
    {IPPROTO_IPV6, IPV6_DROP_MEMBERSHIP, SET, AT_LEAST, &type_ipv6_membership},
    {IPPROTO_IPV6, IPV6_JOIN_ANYCAST, SET, AT_LEAST, &type_ipv6_membership},
    {IPPROTO_IPV6, IPV6_LEAVE_ANYCAST, SET, AT_LEAST, &type_ipv6_membership},
    {IPPROTO_IPV6, MCAST_JOIN_GROUP, SET, AT_LEAST, &type_group_request},
    {IPPROTO_IPV6, MCAST_LEAVE_GROUP, SET, AT_LEAST, &type_group_request},
    {IPPROTO_TCP, ADD_KEY, SET, AT_LEAST, &type_tcp_key},
    {SOL_RAW, ICMP_FILTER, BOTH, AT_LEAST, &type_icmp_filter},
    {SOL_PACKET, PACKET_ADD_MEMBERSHIP, SET, EXACTLY, &type_packet_membership},
    {SOL_PACKET, PACKET_DROP_MEMBERSHIP, SET, EXACTLY, &type_packet_membership},
    {SOL_PACKET, PACKET_RX_RING, SET, EXACTLY, &type_packet_ring},
    {SOL_PACKET, PACKET_TX_RING, SET, EXACTLY, &type_packet_ring},
    {SOL_PACKET, PACKET_STATISTICS, GET, AS_IT_COMES, &type_packet_statistics},
    {SOL_NETLINK, NETLINK_LIST_MEMBERSHIPS, GET, AT_LEAST, &type_netlink_groups},
    {SOL_TIPC, TIPC_IMPORTANCE, BOTH, AT_LEAST, &type_importance},
    {SOL_TIPC, TIPC_GROUP_JOIN, BOTH, AT_LEAST, &type_tipc_group},
};

// These are ints even if the program offers more or less room.
static bool is_always_int(uint32_t level, uint32_t name) {
    static const uint8_t socket_options[] = {SO_DEBUG,
                                             SO_REUSEADDR,
                                             SO_DONTROUTE,
                                             SO_BROADCAST,
                                             SO_SNDBUF,
                                             SO_RCVBUF,
                                             SO_KEEPALIVE,
                                             SO_OOBINLINE,
                                             SO_NO_CHECK,
                                             SO_PRIORITY,
                                             SO_BSDCOMPAT,
                                             SO_REUSEPORT,
                                             SO_PASSCRED,
                                             SO_RCVLOWAT,
                                             SO_SNDLOWAT,
                                             SO_DETACH_FILTER,
                                             SO_TIMESTAMP_OLD,
                                             SO_ACCEPTCONN,
                                             SO_SNDBUFFORCE,
                                             SO_RCVBUFFORCE,
                                             SO_PASSSEC,
                                             SO_TIMESTAMPNS_OLD,
                                             SO_MARK,
                                             SO_TIMESTAMPING_OLD,
                                             SO_RXQ_OVFL,
                                             SO_WIFI_STATUS,
                                             SO_PEEK_OFF,
                                             SO_NOFCS,
                                             SO_LOCK_FILTER,
                                             SO_SELECT_ERR_QUEUE,
                                             SO_BUSY_POLL,
                                             SO_INCOMING_CPU,
                                             SO_CNX_ADVICE,
                                             SO_INCOMING_NAPI_ID,
                                             SO_ZEROCOPY,
                                             SO_TIMESTAMP_NEW,
                                             SO_TIMESTAMPNS_NEW,
                                             SO_TIMESTAMPING_NEW,
                                             SO_DETACH_REUSEPORT_BPF,
                                             SO_PREFER_BUSY_POLL,
                                             SO_BUSY_POLL_BUDGET,
                                             SO_RESERVE_MEM,
                                             SO_RCVMARK,
                                             PASS_PIDFD,
                                             RECEIVE_PRIORITY,
                                             PASS_RIGHTS,
                                             IN_QUEUE};
    if (level == SOL_SOCKET)
        return name <= UINT8_MAX && memchr(socket_options, (int)name, sizeof socket_options);
    return level == SOL_NETLINK || level == SOL_TIPC;
}

static struct option find_option(uint32_t level, uint32_t name, unsigned call) {
    for (const struct option *option = options; option < options + COUNT_OF(options); option++)
        if (option->level == level && option->name == name && (option->calls & call))
            return *option;
    bool unchecked = level == SOL_TIPC || (level == SOL_NETLINK && call == GET);
    return (struct option){.fit = level == SOL_SOCKET ? AS_IT_COMES
                                  : unchecked         ? ANY_SIZE
                                                      : AT_LEAST,
                           .type = is_always_int(level, name) ? &type_int : nullptr};
}

static void decode_cut_struct(struct decoder *decoder, const struct type *type, uint64_t address,
                              size_t size) {
    struct bytes value = {fetch(decoder, address, size), size, address};
    if (!value.data) {
        emit_address(decoder, address);
        return;
    }
    emit_mark(decoder, VALUE_STRUCT);
    const struct field *cut = decode_leading_members(decoder, type->members, value);
    if (cut->offset < size) {
        label(decoder, cut->name);
        emit_string(decoder, value.data + cut->offset, size - cut->offset, VALUE_IS_BINARY);
    }
    emit_mark(decoder, VALUE_END);
}

static void decode_typed_value(struct decoder *decoder, struct option option, uint64_t address,
                               uint64_t size) {
    const struct type *type = option.type;
    size_t wanted = type_size(type, decoder->call->abi);
    bool valid = size && size <= INT32_MAX;
    bool cut = option.fit == AS_IT_COMES && decoder->phase == PHASE_EXIT && size < wanted;
    bool fits = type->kind == TYPE_BLOB || size == wanted ||
                (size > wanted && (option.fit == AT_LEAST || option.fit == AS_IT_COMES));
    if ((valid && fits) || option.fit == ANY_SIZE)
        decode_pointee(decoder, type, address, size);
    else if (cut && type->kind == TYPE_STRUCT)
        decode_cut_struct(decoder, type, address, size);
    else if (cut || option.fit == OR_BYTES)
        decode_pointee(decoder, &type_binary, address, size);
    else
        emit_address(decoder, address);
}

static void follow_value(struct decoder *decoder, uint64_t address, uint64_t size) {
    uint32_t level = (uint32_t)argument(decoder, 1);
    uint32_t name = (uint32_t)argument(decoder, 2);
    bool got = decoder->phase == PHASE_EXIT;
    struct option option = find_option(level, name, got ? GET : SET);
    if (got && (!size || size > INT32_MAX))
        emit_address(decoder, address);
    else if (got && level == SOL_SOCKET && name == SO_ATTACH_FILTER)
        decode_filter(decoder, address, size, false);
    else if (option.type)
        decode_typed_value(decoder, option, address, size);
    else
        decode_pointee(decoder, size == sizeof(int) ? &type_int : &type_buffer, address, size);
}

static void plan_value(struct capture_step *step, const struct detail *detail) {
    uint64_t shown = detail->whole_transfers ? INT32_MAX : (uint64_t)detail->string_limit + 1;
    step->limit = (uint32_t)MIN(MAX(shown, LARGEST_LIST), INT32_MAX);
}
static POINTER(value, follow_value, .plan = plan_value);

// Only -v follows a filter to its instructions.
static void plan_filter(struct capture_step *step, const struct detail *detail) {
    plan_value(step, detail);
    if (detail->unabbreviated)
        step->shape = CAPTURE_NOTHING;
}
static POINTER(filter_value, follow_value, .plan = plan_filter);

// The recorder looks a new descriptor up only if it is the result.
static void plan_descriptor(struct capture_step *step, const struct detail *detail) {
    plan_value(step, detail);
    if (detail->files)
        step->shape = CAPTURE_NOTHING;
}
static POINTER(descriptor_value, follow_value, .plan = plan_descriptor, .holds_descriptors = true);

// The number of the option sets apart the few values that the recorder cannot copy.
#define GIVEN(type) ARGS(IN(optval, type, BY_INT_ARG(4)), ARG(optlen, int))
#define TAKEN(type) ARGS(OUT(optval, type, BY_POINTED(4)), UPDATED(optlen, int))
static const struct commands setters = {
    .selector = 2,
    GIVEN(value),
    COMMANDS(COMMAND(SO_ATTACH_FILTER, SO_ATTACH_FILTER, GIVEN(filter_value)),
             COMMAND(SO_ATTACH_REUSEPORT_CBPF, SO_ATTACH_REUSEPORT_CBPF, GIVEN(filter_value)))};
static const struct commands getters = {
    .selector = 2,
    TAKEN(value),
    COMMANDS(COMMAND(SO_GET_FILTER, SO_ATTACH_FILTER, TAKEN(filter_value)),
             COMMAND(SO_PEERPIDFD, PEER_PIDFD, TAKEN(descriptor_value)))};

#define OPTION_ARGS ARGS(ARG(sockfd, fd), ARG(level, socket_level), ARG(optname, option_name))

SYSCALL(setsockopt, CLASS_NETWORK, FAILS(ENOPROTOOPT), OPTION_ARGS, SWITCH(setters));
SYSCALL(getsockopt, CLASS_NETWORK, FAILS(ENOPROTOOPT), OPTION_ARGS, SWITCH(getters));
