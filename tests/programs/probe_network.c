// Sockets, their addresses and their messages.
// build: tests/differential/build
// older32: (send|recv)m?msg.*(\{|-1, 0x2)
#include "tests/programs/probe.h"

#include <netinet/in.h>
#include <sys/socket.h>

static void *address(int family, void *bytes) {
    return with(bytes, 0, 2, family);
}

static void creation(void) {
    EXTREMES(NR_socket, NR_socketpair, NR_connect, NR_bind, NR_listen, NR_accept4, NR_getsockname,
             NR_getpeername, NR_shutdown, NR_sendto, NR_recvfrom, NR_sendmsg, NR_recvmsg,
             NR_sendmmsg, NR_recvmmsg, NR_recvmmsg_time64);
    EACH(family, 0, 46) {
        EACH_OF(protocol, 0, 1, 0x300) {
            FAKE(-EINVAL, socket, family, family % 12 | SOCK_CLOEXEC, protocol);
        }
    }
    BOTH(socketpair, AF_INET, 0x101, 6, INTS(77, 78));
}

static void addresses(void) {
    EACH(family, 0, 46) {
        EACH_OF(size, 2, 3, 12, 16, 20, 28, 36, 128) {
            FAKE(0, connect, -1, address(family, pattern(128)), size);
        }
        FAKE(0, bind, -1, address(family, zeros(128)), 96);
        FAKE(0, bind, -1, address(family, ones(128)), 96);
    }
    EACH(size, 4, 14) {
        FAKE(0, connect, -1, address(AF_BLUETOOTH, pattern(16)), size);
    }
    EACH_OF(number, 1, 0x40, 0x41, 0x81, 0xff, 0x100, 0x1002, 0xffff) {
        FAKE(0, connect, -1, ARRAY(uint16_t, AF_BLUETOOTH, number, 0, 0, 0, number, 1), 14);
    }
    EACH(kind, 1, 3) {
        FAKE(0, connect, -1, with(address(AF_TIPC, pattern(16)), 2, 2, 0x101 * kind), 16);
        FAKE(0, connect, -1, with(address(AF_IEEE802154, pattern(20)), 4, 4, kind), 20);
    }
    EACH_OF(family, AF_INET, AF_INET6) {
        FAKE(0, connect, -1, with(with(address(AF_RXRPC, pattern(36)), 6, 2, 28), 8, 2, family),
             36);
    }
    FAKE(0, connect, -1, INTS(AF_INET6, 0, 0x80fe, 0, 0, 0, 1), 28);
    FAKE(0, connect, -1, INTS(AF_PACKET | 0x3000000, 1, 0x06000001, 0xff00, -1), 20);
    FAKE(0, connect, -1, BYTES("\1\0\0abstract"), 11);
    FAKE(0, connect, -1, BYTES("\3\0\xc2\x40\x84\x40\x40\x40\6\0\0\0\0\0\0\0"), 16);
    FAKE(0, connect, -1, pattern(16), -1);
    FAKE(0, connect, -1, at_edge(pattern(16), 16), 17);

    void *length = INTS(8);
    FAKE(77, accept4, -1, BYTES("\1\0long-name"), length, SOCK_NONBLOCK);
    fake_writes(length, INTS(12), 4);
    BOTH(getsockname, -1, NULL, INTS(16));
    BOTH(getpeername, -1, address(AF_INET, pattern(16)), INTS(16));
    BOTH(getpeername, -1, pattern(16), BAD);
    BOTH(recvfrom, -1, NULL, 0, 0, NULL, INTS(16));
    BOTH(recvfrom, -1, NULL, 0, 0, pattern(16), INTS(0));
#ifndef __i386__
    BOTH(accept, -1, address(AF_INET, pattern(16)), INTS(16));
#endif
}

enum { HEADER = sizeof(long) + 2 * sizeof(int) };

static void *control(int level, int kind, size_t size) {
    void *message = with(pattern(HEADER + size + 8), 0, sizeof(long), HEADER + size);
    return with(with(message, sizeof(long), 4, level), sizeof(long) + 4, 4, kind);
}

static void send_control(void *data, size_t size) {
    FAKE(0, sendmsg, -1, LONGS(0, 0, 0, 0, data, size, 0), 0);
}

static void send_one(int level, int kind, size_t size) {
    send_control(control(level, kind, size), HEADER + size);
}

static void control_messages(void) {
    EACH_OF(size, 0, 48, BY_ABI(3, 0), BY_ABI(6, 0), BY_ABI(16, 0)) {
        EACH_OF(kind, 1, 2, 3, 29, 37, 63, 64, 65) {
            send_one(SOL_SOCKET, kind, size);
        }
        EACH_OF(kind, 1, 2, 6, 8, 11, 20, 23) {
            send_one(IPPROTO_IP, kind, size);
        }
    }
    send_one(SOL_SOCKET, SCM_RIGHTS, 160);
    send_control(pattern(8), 8);
    send_control((void *)BAD, 64);
}

// strace 6.1, the reference for 32-bit messages, leaves out data that it does not know.
static void odd_control_messages(void) {
    EACH_OF(size, 0, 3, 6) {
        send_one(SOL_SOCKET, 4, size);
        send_one(SOL_SOCKET, 41, size);
        send_one(IPPROTO_IP, 52, size);
        send_one(IPPROTO_IP, 99, size);
        send_one(IPPROTO_TCP, 1, size);
        send_one(999, 1, size);
    }
    EACH_OF(stated, 0, HEADER, HEADER + 4, 99) {
        send_control(with(control(SOL_SOCKET, SCM_RIGHTS, 8), 0, sizeof(long), stated),
                     HEADER + 13);
    }
}

static void *messages(size_t count) {
    long *entries = zeros(count * sizeof(long[8]));
    for (size_t i = 0; i < count; i++)
        memcpy(entries + 8 * i, LONGS(BYTES("\1\0abc"), 5, LONGS("hello", 5), 1, 0, 0, MSG_EOR, i),
               sizeof(long[8]));
    return entries;
}

static void batches(void) {
    EACH_OF(result, -EBADF, 0, 2, 34) {
        long count = result == 34 ? 34 : 3;
        FAKE(result, sendmmsg, -1, messages(count), count, MSG_DONTWAIT);
        FAKE(result, recvmmsg, -1, messages(count), count, 0, LONGS(1, 2));
    }
    FAKE(1, recvmmsg_time64, -1, messages(1), 1, 0, QUADS(1, 2));
    FAKE(0, sendmmsg, -1, at_edge(messages(1), sizeof(long[8])), 2, 0);
    BOTH(recvmsg, -1, messages(1), 0);
    long *shrinking = messages(1);
    FAKE(1, recvmmsg, -1, shrinking, 1, 0, NULL);
    fake_writes(shrinking + 1, LONGS(4), sizeof(long));
}

static void conversation(void) {
    int *pair = zeros(8);
    CALL(socketpair, AF_UNIX, SOCK_DGRAM, 0, pair);
    CALL(bind, pair[0], BYTES("\1\0name"), 6);
    CALL(getsockname, pair[0], zeros(128), INTS(128));
    CALL(getpeername, pair[1], zeros(128), INTS(4));
    CALL(sendto, pair[0], "hello", 5, MSG_NOSIGNAL, NULL, 0);
    CALL(recvfrom, pair[1], zeros(8), 3, MSG_TRUNC, zeros(128), INTS(128));
    void *rights = with(control(SOL_SOCKET, SCM_RIGHTS, 4), HEADER, 4, pair[0]);
    CALL(sendmsg, pair[0], LONGS(0, 0, LONGS("ab", 2, "cd", 2), 2, rights, HEADER + 4, 0), 0);
    CALL(recvmsg, pair[1],
         LONGS(zeros(64), 64, LONGS(zeros(8), 3, zeros(8), 8), 2, zeros(64), 64, 0), 0);
    CALL(sendmmsg, pair[0], LONGS(0, 0, LONGS("ab", 2), 1, rights, HEADER + 4, 0, 0), 1, 0);
    CALL(recvmmsg, pair[1], LONGS(zeros(64), 64, LONGS(zeros(8), 8), 1, zeros(64), 64, 0, 0), 1, 0,
         NULL);
    CALL(listen, pair[0], 1);
    CALL(shutdown, pair[0], SHUT_WR);
}

static void probe(void) {
    creation();
    addresses();
    control_messages();
    if (BY_ABI(true, false))
        odd_control_messages();
    batches();
    conversation();
}
