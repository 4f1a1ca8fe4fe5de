// Socket options.
// build: tests/differential/build
// older32: setsockopt.*(MCAST_(JOIN|LEAVE)_GROUP|SO_ATTACH_(FILTER|REUSEPORT_CBPF))
#include "tests/programs/probe.h"

#include <netinet/in.h>
#include <sys/socket.h>

static void *value;

static void both_ways(long level, long name, long size) {
    FAKE(0, setsockopt, -1, level, name, value, size);
    FAKE(0, getsockopt, -1, level, name, value, INTS(size));
}

static void sized(long level, long name) {
    EACH_OF(size, 0, 2, 4, 6, 12, 16, 300, -1) {
        both_ways(level, name, size);
    }
}

static void probe(void) {
    value = pattern(512);
    EXTREMES(NR_setsockopt, NR_getsockopt);
    EACH_OF(level, SOL_SOCKET, IPPROTO_IP, IPPROTO_IPV6, IPPROTO_TCP) {
        EACH(name, 0, 100) {
            both_ways(level, name, 8);
        }
    }
    EACH(level, 254, 288) {
        both_ways(HIGH(level), HIGH(1), 4);
        both_ways(level, 128, 8);
    }
    EACH_OF(name, SO_REUSEADDR, SO_TYPE, SO_ERROR, SO_LINGER, SO_PEERCRED, 51, 74, 77) {
        sized(SOL_SOCKET, name);
    }
    EACH_OF(name, IP_ADD_MEMBERSHIP, MCAST_JOIN_GROUP, 51, 52) {
        sized(IPPROTO_IP, name);
    }
    EACH_OF(name, 1, 5, 6, 9) {
        sized(SOL_PACKET, name);
        sized(SOL_NETLINK, name);
    }
    EACH_OF(name, 127, 128, 135) {
        sized(SOL_TIPC, name);
    }
    both_ways(AF_VSOCK, 0, 8);
    both_ways(IPPROTO_IP, 1153, 8);
    sized(IPPROTO_IPV6, IPV6_ADD_MEMBERSHIP);
    sized(IPPROTO_TCP, 38);
    sized(SOL_RAW, 1);
    EACH_OF(number, 0, 5, 0x50000, 0xffff, 0x1ffff) {
        FAKE(0, setsockopt, -1, IPPROTO_IP, 51, INTS(number), 4);
        FAKE(0, setsockopt, -1, SOL_RAW, 1, INTS(number), 4);
    }
    FAKE(0, setsockopt, -1, IPPROTO_TCP, 13, at_edge(value, 40), 100);
    FAKE(-EBADF, getsockopt, -1, SOL_SOCKET, SO_ERROR, value, INTS(4));

    long fd = SETUP(socket, AF_UNIX, SOCK_STREAM, 0);
    CALL(setsockopt, fd, SOL_SOCKET, SO_LINGER, INTS(1, 2), 8);
    CALL(getsockopt, fd, SOL_SOCKET, SO_LINGER, zeros(16), INTS(16));
    CALL(getsockopt, fd, SOL_SOCKET, SO_ERROR, zeros(4), INTS(4));
    CALL(setsockopt, fd, SOL_SOCKET, SO_RCVTIMEO, LONGS(1, 0), 2 * sizeof(long));
}
