// Sockets.
#include "syscalls/calls/network.h"
#include "syscalls/calls/spelling.h"

#include <sys/socket.h>

enum { SOCKET_KIND_MASK = 0xf };

static FLAGS(socket_flags, 4, "SOCK_???", NAMED(SOCK_CLOEXEC, 0x80000),
             NAMED(SOCK_NONBLOCK, 0x800));
static ENUM(shutdown_side, 4, "SHUT_???", NAMED(SHUT_RD, 0), NAMED(SHUT_WR, 1),
            NAMED(SHUT_RDWR, 2));

static void decode_socket_type(struct decoder *decoder, uint64_t type) {
    if (constant_find(type_socket_kind.constants, type & SOCKET_KIND_MASK))
        decode_field_and_flags(decoder, &type_socket_kind, SOCKET_KIND_MASK, &type_socket_flags,
                               type);
    else
        decode_scalar(decoder, &type_socket_flags, type);
}
static SCALAR(socket_type, 4, decode_socket_type);

// Without an address to fill in, the kernel ignores its length.
static bool offers_address(const struct decoder *decoder) {
    return argument(decoder, decoder->arguments->index - 1U) != 0;
}

static bool offers_no_address(const struct decoder *decoder) {
    return !offers_address(decoder);
}

static bool has_returned(const struct decoder *decoder) {
    return decoder->call->outcome == CALL_RETURNED;
}

#define ADDRESS_LENGTH(index)                                                                      \
    UPDATED(addrlen, int, .when = offers_address),                                                 \
        ARG(addrlen, address, REGISTER(index), .when = offers_no_address)
#define SOCKET_ERRORS FAILS(EMFILE, ENOBUFS, EAFNOSUPPORT)
#define ACCEPT_ERRORS FAILS(ECONNABORTED, EMFILE, EINTR, EAGAIN)
#define SEND_ERRORS FAILS(EPIPE, ECONNRESET, ENOBUFS, EINTR, EAGAIN)
#define RECEIVE_ERRORS FAILS(ECONNRESET, ETIMEDOUT, EINTR, EAGAIN)
#define SOCKET_ARGS ARG(domain, address_family), ARG(type, socket_type)
#define NAME_ARGS ARG(sockfd, fd), OUT(addr, socket_address, BY_POINTED(2)), ADDRESS_LENGTH(2)
#define SEND_ARGS                                                                                  \
    ARG(sockfd, fd), IN(buf, buffer, BY_ARG(2)), ARG(len, ulong), ARG(flags, message_flags)
// MSG_TRUNC makes a stream discard what it counts.
#define RECEIVE_ARGS                                                                               \
    ARG(sockfd, fd), OUT(buf, buffer, BY_RESULT(2), .unproven = true), ARG(len, ulong),            \
        ARG(flags, message_flags)

SYSCALL(socket, CLASS_NETWORK, RETURNS(new_fd), SOCKET_ERRORS,
        ARGS(SOCKET_ARGS, ARG(protocol, protocol)));
SYSCALL(socketpair, CLASS_NETWORK, SOCKET_ERRORS,
        ARGS(SOCKET_ARGS, ARG(protocol, ulong), OUT(sv, new_fd, .length = 2)));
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
        ARGS(SEND_ARGS, IN(dest_addr, socket_address, BY_INT_ARG(5)), ARG(addrlen, int)));
SYSCALL(recvfrom, CLASS_NETWORK, READS(BUFFER), RECEIVE_ERRORS,
        ARGS(RECEIVE_ARGS, OUT(src_addr, socket_address, BY_POINTED(5)), ADDRESS_LENGTH(5)));
SYSCALL(sendmsg, CLASS_NETWORK, WRITES(MESSAGE), SEND_ERRORS,
        ARGS(ARG(sockfd, fd), IN(msg, message), ARG(flags, message_flags)));
SYSCALL(recvmsg, CLASS_NETWORK, READS(MESSAGE), RECEIVE_ERRORS,
        ARGS(ARG(sockfd, fd), UPDATED(msg, message), ARG(flags, message_flags)));
SYSCALL(sendmmsg, CLASS_NETWORK, SEND_ERRORS,
        ARGS(ARG(sockfd, fd), OUT(msgvec, sent_messages, BY_INT_ARG(2), .filled = has_returned),
             ARG(vlen, uint), ARG(flags, message_flags)));

static void note_wait(struct decoder *decoder) {
    bool wide = decoder->call->syscall->id == SYSCALL_recvmmsg_time64;
    if (!note_timeout(decoder))
        note_time_left(decoder, wide ? &type_timespec64 : &type_timespec, argument(decoder, 4));
}

#define RECEIVE_MANY(time)                                                                         \
    RECEIVE_ERRORS, NOTE(note_wait),                                                               \
        ARGS(ARG(sockfd, fd), IN(msgvec, offered_messages, BY_INT_ARG(2)),                         \
             OUT(msgvec, received_messages, BY_RESULT(2), REGISTER(1)), ARG(vlen, uint),           \
             ARG(flags, message_flags), WATCHED(timeout, time))
SYSCALL(recvmmsg, CLASS_NETWORK, RECEIVE_MANY(timespec));
SYSCALL(recvmmsg_time64, CLASS_NETWORK, RECEIVE_MANY(timespec64));

// i386 has these only through socketcall.
SYSCALL(send, CLASS_NETWORK, WRITES(BUFFER), SEND_ERRORS, ARGS(SEND_ARGS));
SYSCALL(recv, CLASS_NETWORK, READS(BUFFER), RECEIVE_ERRORS, ARGS(RECEIVE_ARGS));
