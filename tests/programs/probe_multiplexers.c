// i386's socketcall and ipc. On x86_64 it makes no calls.
// build: tests/differential/build
// older32: (semctl|msgsnd|msgrcv|semtimedop)\(
#include "tests/programs/probe.h"

#include <linux/net.h>
#include <sys/socket.h>

static void sockets(void) {
    EACH(call, 0, 21) {
        FAKE(-EINVAL, socketcall, call, LONGS(77, 2, 3, 4, 5, 6));
    }
    FAKE(-EFAULT, socketcall, SYS_SOCKET, at_edge(LONGS(1, 2), 8));
    FAKE(-EFAULT, socketcall, -1, NULL);

    int *pair = zeros(8);
    CALL(socketcall, SYS_SOCKETPAIR, LONGS(AF_UNIX, SOCK_STREAM, 0, pair));
    CALL(socketcall, SYS_SEND, LONGS(pair[0], "hello", 5, 0));
    CALL(socketcall, SYS_RECV, LONGS(pair[1], zeros(8), 8, MSG_PEEK));
    CALL(socketcall, SYS_GETSOCKNAME, LONGS(pair[1], zeros(16), INTS(16)));
}

static void system_v(void) {
    enum { RECEIVE = 12, NEW_FORM = 1 << 16 };
    EACH(call, 0, 25) {
        if (call != RECEIVE)
            FAKE(-EINVAL, ipc, call, 1, 2, 3, LONGS(BAD, 7, 8), BAD);
    }
    FAKE(2, ipc, RECEIVE, 1, 2, 0, LONGS(LONGS(9, 0x6261), 5), 0);
    FAKE(2, ipc, NEW_FORM | RECEIVE, 1, 2, 0, LONGS(9, 0x6261), 5);
    FAKE(-EINVAL, ipc, NEW_FORM | 99, 1, 2, 3, 4, 5);
}

static void probe(void) {
    sockets();
    system_v();
}
