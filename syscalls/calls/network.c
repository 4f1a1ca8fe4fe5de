// Sockets.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <sys/socket.h>

enum { SOCKET_KIND_MASK = 0xf };

static ENUM(socket_kind, 4, "SOCK_???", NAMED(SOCK_STREAM, 1), NAMED(SOCK_DGRAM, 2),
            NAMED(SOCK_RAW, 3), NAMED(SOCK_RDM, 4), NAMED(SOCK_SEQPACKET, 5), NAMED(SOCK_DCCP, 6),
            NAMED(SOCK_PACKET, 10));
static FLAGS(socket_flags, 4, "SOCK_???", NAMED(SOCK_CLOEXEC, 0x80000),
             NAMED(SOCK_NONBLOCK, 0x800));
static ENUM(ip_protocol, 4, "IPPROTO_???", NAMED(IPPROTO_IP, 0), NAMED(IPPROTO_ICMP, 1),
            NAMED(IPPROTO_IGMP, 2), NAMED(IPPROTO_IPIP, 4), NAMED(IPPROTO_TCP, 6),
            NAMED(IPPROTO_EGP, 8), NAMED(IPPROTO_PUP, 12), NAMED(IPPROTO_UDP, 17),
            NAMED(IPPROTO_IDP, 22), NAMED(IPPROTO_TP, 29), NAMED(IPPROTO_DCCP, 33),
            NAMED(IPPROTO_IPV6, 41), NAMED(IPPROTO_ROUTING, 43), NAMED(IPPROTO_FRAGMENT, 44),
            NAMED(IPPROTO_RSVP, 46), NAMED(IPPROTO_GRE, 47), NAMED(IPPROTO_ESP, 50),
            NAMED(IPPROTO_AH, 51), NAMED(IPPROTO_ICMPV6, 58), NAMED(IPPROTO_NONE, 59),
            NAMED(IPPROTO_DSTOPTS, 60), NAMED(IPPROTO_MTP, 92), NAMED(IPPROTO_BEETPH, 94),
            NAMED(IPPROTO_ENCAP, 98), NAMED(IPPROTO_PIM, 103), NAMED(IPPROTO_COMP, 108),
            NAMED(IPPROTO_L2TP, 115), NAMED(IPPROTO_SCTP, 132), NAMED(IPPROTO_MH, 135),
            NAMED(IPPROTO_UDPLITE, 136), NAMED(IPPROTO_MPLS, 137), NAMED(IPPROTO_ETHERNET, 143),
            NAMED(IPPROTO_AGGFRAG, 144), NAMED(IPPROTO_RAW, 255), NAMED(IPPROTO_SMC, 256),
            NAMED(IPPROTO_MPTCP, 262));
static ENUM(netlink_protocol, 4, "NETLINK_???", NAMED(NETLINK_ROUTE, 0), NAMED(NETLINK_UNUSED, 1),
            NAMED(NETLINK_USERSOCK, 2), NAMED(NETLINK_FIREWALL, 3), NAMED(NETLINK_SOCK_DIAG, 4),
            NAMED(NETLINK_NFLOG, 5), NAMED(NETLINK_XFRM, 6), NAMED(NETLINK_SELINUX, 7),
            NAMED(NETLINK_ISCSI, 8), NAMED(NETLINK_AUDIT, 9), NAMED(NETLINK_FIB_LOOKUP, 10),
            NAMED(NETLINK_CONNECTOR, 11), NAMED(NETLINK_NETFILTER, 12), NAMED(NETLINK_IP6_FW, 13),
            NAMED(NETLINK_DNRTMSG, 14), NAMED(NETLINK_KOBJECT_UEVENT, 15),
            NAMED(NETLINK_GENERIC, 16), NAMED(NETLINK_SCSITRANSPORT, 18),
            NAMED(NETLINK_ECRYPTFS, 19), NAMED(NETLINK_RDMA, 20), NAMED(NETLINK_CRYPTO, 21),
            NAMED(NETLINK_SMC, 22));
static ENUM(shutdown_side, 4, "SHUT_???", NAMED(SHUT_RD, 0), NAMED(SHUT_WR, 1),
            NAMED(SHUT_RDWR, 2));

static void decode_socket_type(struct decoder *decoder, uint64_t type) {
    emit(decoder, &(struct value){.kind = VALUE_UNION, .number = type});
    if (type & SOCKET_KIND_MASK)
        decode_scalar(decoder, &type_socket_kind, type & SOCKET_KIND_MASK);
    if (!type || type > SOCKET_KIND_MASK)
        decode_scalar(decoder, &type_socket_flags, type & ~(uint64_t)SOCKET_KIND_MASK);
    emit_mark(decoder, VALUE_END);
}
static SCALAR(socket_type, 4, decode_socket_type);

static void decode_protocol(struct decoder *decoder, uint64_t protocol) {
    int family = (int)argument(decoder, 0);
    if (family == AF_INET || family == AF_INET6)
        decode_scalar(decoder, &type_ip_protocol, protocol);
    else
        decode_scalar(decoder, family == AF_NETLINK ? &type_netlink_protocol : &type_uint,
                      protocol);
}
static SCALAR(protocol, 4, decode_protocol);

#define SOCKET_ERRORS FAILS(EMFILE, ENOBUFS, EAFNOSUPPORT)
#define ACCEPT_ERRORS FAILS(ECONNABORTED, EMFILE, EINTR, EAGAIN)
#define SEND_ERRORS FAILS(EPIPE, ECONNRESET, ENOBUFS, EINTR, EAGAIN)
#define RECEIVE_ERRORS FAILS(ECONNRESET, ETIMEDOUT, EINTR, EAGAIN)
#define SOCKET_ARGS ARG(domain, address_family), ARG(type, socket_type)
#define NAME_ARGS ARG(sockfd, fd), OUT(addr, socket_address, BY_POINTED(2)), UPDATED(addrlen, int)

SYSCALL(socket, CLASS_NETWORK, RETURNS(new_fd), SOCKET_ERRORS,
        ARGS(SOCKET_ARGS, ARG(protocol, protocol)));
SYSCALL(socketpair, CLASS_NETWORK, SOCKET_ERRORS,
        ARGS(SOCKET_ARGS, ARG(protocol, uint), OUT(sv, new_fd, .length = 2)));
SYSCALL(connect, CLASS_NETWORK, FAILS(ECONNREFUSED, ETIMEDOUT, ENETUNREACH, EINTR),
        ARGS(ARG(sockfd, fd), IN(addr, socket_address, BY_INT_ARG(2)), ARG(addrlen, int)));
SYSCALL(bind, CLASS_NETWORK, FAILS(EADDRINUSE, EACCES), LIKE(connect));
SYSCALL(listen, CLASS_NETWORK, FAILS(EADDRINUSE), ARGS(ARG(sockfd, fd), ARG(backlog, int)));
SYSCALL(accept, CLASS_NETWORK, RETURNS(new_fd), ACCEPT_ERRORS, ARGS(NAME_ARGS));
SYSCALL(accept4, CLASS_NETWORK, RETURNS(new_fd), ACCEPT_ERRORS,
        ARGS(NAME_ARGS, ARG(flags, socket_flags)));
SYSCALL(getsockname, CLASS_NETWORK, FAILS(ENOBUFS), ARGS(NAME_ARGS));
SYSCALL(getpeername, CLASS_NETWORK, FAILS(ENOTCONN), LIKE(getsockname));
SYSCALL(shutdown, CLASS_NETWORK, FAILS(ENOTCONN), ARGS(ARG(sockfd, fd), ARG(how, shutdown_side)));
SYSCALL(sendto, CLASS_NETWORK, WRITES(BUFFER), SEND_ERRORS,
        ARGS(ARG(sockfd, fd), IN(buf, buffer, BY_ARG(2)), ARG(len, ulong),
             ARG(flags, message_flags), IN(dest_addr, socket_address, BY_INT_ARG(5)),
             ARG(addrlen, int)));
// MSG_TRUNC makes a stream discard what it counts.
SYSCALL(recvfrom, CLASS_NETWORK, READS(BUFFER), RECEIVE_ERRORS,
        ARGS(ARG(sockfd, fd), OUT(buf, buffer, BY_RESULT(2), .unproven = true), ARG(len, ulong),
             ARG(flags, message_flags), OUT(src_addr, socket_address, BY_POINTED(5)),
             UPDATED(addrlen, int)));
SYSCALL(sendmsg, CLASS_NETWORK, WRITES(MESSAGE), SEND_ERRORS,
        ARGS(ARG(sockfd, fd), IN(msg, message), ARG(flags, message_flags)));
SYSCALL(recvmsg, CLASS_NETWORK, READS(MESSAGE), RECEIVE_ERRORS,
        ARGS(ARG(sockfd, fd), UPDATED(msg, message), ARG(flags, message_flags)));

UNDECODED(recvmmsg, CLASS_NETWORK, 5);
UNDECODED(sendmmsg, CLASS_NETWORK, 4);
UNDECODED(recvmmsg_time64, CLASS_NETWORK, 5);
UNDECODED(socketcall, CLASS_DESC, 2);
