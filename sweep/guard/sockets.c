// The guard's checks of calls that name a socket's address.
#include "base/alloc.h"
#include "base/clock.h"
#include "sweep/guard/checks.h"
#include "sweep/inspect.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/net.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>

// How long a client may knock at a local port before the run's own server must be there.
constexpr uint64_t SERVER_PATIENCE = 2 * NS_PER_S;

union address {
    struct sockaddr any;
    struct sockaddr_in ip4;
    struct sockaddr_in6 ip6;
    struct sockaddr_un local;
    char bytes[sizeof(struct sockaddr_storage) + 1]; // so a path always ends
};

void add_socket_calls(struct syscall_set *calls) {
    static const enum syscall_id ids[] = {SYSCALL_connect, SYSCALL_bind,     SYSCALL_sendto,
                                          SYSCALL_sendmsg, SYSCALL_sendmmsg, SYSCALL_socketcall};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        syscall_set_add(calls, ids[i]);
}

static struct in6_addr mapped(in_addr_t ip4) {
    return (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xffff), ip4}};
}

static bool is_wildcard(const struct in6_addr *host) {
    return IN6_IS_ADDR_UNSPECIFIED(host) || (IN6_IS_ADDR_V4MAPPED(host) && !host->s6_addr32[3]);
}

static bool is_this_machine(const struct in6_addr *host) {
    return is_wildcard(host) || IN6_IS_ADDR_LOOPBACK(host) ||
           (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == IN_LOOPBACKNET);
}

// The sockets that could receive what is sent to an address.
struct receivers {
    const struct guard *guard;
    dev_t device; // that all sockets are on
    size_t own, foreign;
};

static void count_receiver(struct receivers *receivers, unsigned long inode) {
    if (members_holding(receivers->guard->members, receivers->device, inode))
        receivers->own++;
    else
        receivers->foreign++;
}

// NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): the kernel wrote these numbers
static struct in6_addr parse_host(const char *hex) {
    struct in6_addr host = {};
    sscanf(hex, "%8x%8x%8x%8x", &host.s6_addr32[0], &host.s6_addr32[1], &host.s6_addr32[2],
           &host.s6_addr32[3]);
    return strlen(hex) == 8 ? mapped(host.s6_addr32[0]) : host;
}

static void find_ip_receivers(struct receivers *receivers, const char *table,
                              const struct in6_addr *host, uint16_t port) {
    enum { LISTENING = 10 };
    AUTO_FREE char *path = xasprintf("/proc/net/%s", table);
    FILE *rows = fopen(path, "re");
    for (char row[512]; rows && fgets(row, sizeof row, rows);) {
        char hex[33];
        unsigned row_port, state;
        unsigned long inode;
        if (sscanf(row, "%*s %32[0-9A-F]:%x %*s %x %*s %*s %*s %*s %*s %lu", hex, &row_port, &state,
                   &inode) != 4 ||
            row_port != port || (*table == 't' && state != LISTENING))
            continue;
        struct in6_addr bound = parse_host(hex);
        if (IN6_ARE_ADDR_EQUAL(&bound, host) || is_wildcard(host) ||
            (is_wildcard(&bound) && is_this_machine(host)))
            count_receiver(receivers, inode);
    }
    if (rows)
        fclose(rows);
}

static void find_abstract_receivers(struct receivers *receivers, const char *name) {
    FILE *rows = fopen("/proc/net/unix", "re");
    for (char row[512]; rows && fgets(row, sizeof row, rows);) {
        unsigned long inode;
        char row_name[128];
        if (sscanf(row, "%*s %*s %*s %*s %*s %*s %lu %127[^\n]", &inode, row_name) == 2 && inode &&
            strcmp(row_name, name) == 0)
            count_receiver(receivers, inode);
    }
    if (rows)
        fclose(rows);
}
// NOLINTEND(bugprone-unchecked-string-to-number-conversion)

static int check_abstract(struct guard *guard, const struct call *call, struct receivers *receivers,
                          union address *address, size_t length) {
    for (size_t i = offsetof(struct sockaddr_un, sun_path); i < length; i++)
        if (!address->bytes[i])
            address->bytes[i] = '@'; // as the kernel lists it
    find_abstract_receivers(receivers, address->local.sun_path);
    if (!receivers->foreign)
        return receivers->own ? 0 : ECONNREFUSED;
    AUTO_FREE char *deed = xasprintf("connect to the socket %s", address->local.sun_path);
    return guard_stop(guard, call, deed, "network");
}

static int stop_for_ip(struct guard *guard, const struct call *call, const struct in6_addr *host,
                       uint16_t port) {
    char text[INET6_ADDRSTRLEN];
    bool ip4 = IN6_IS_ADDR_V4MAPPED(host);
    inet_ntop(ip4 ? AF_INET : AF_INET6, &host->s6_addr[ip4 ? 12 : 0], text, sizeof text);
    AUTO_FREE char *deed = xasprintf("connect to %s%s%s:%u, which it did not open itself",
                                     ip4 ? "" : "[", text, ip4 ? "" : "]", port);
    return guard_stop(guard, call, deed, "network");
}

static int check_ip(struct guard *guard, const struct call *call, struct receivers *receivers,
                    const union address *address, const char *protocol) {
    bool ip6 = address->any.sa_family == AF_INET6;
    struct in6_addr host = ip6 ? address->ip6.sin6_addr : mapped(address->ip4.sin_addr.s_addr);
    uint16_t port = ntohs(address->ip4.sin_port);
    bool tcp = strstr(protocol, "TCP");
    if (!tcp && !strstr(protocol, "UDP"))
        return stop_for_ip(guard, call, &host, port);
    if (!port && is_this_machine(&host)) // getaddrinfo asks for a route in this way
        return 0;
    find_ip_receivers(receivers, tcp ? "tcp" : "udp", &host, port);
    find_ip_receivers(receivers, tcp ? "tcp6" : "udp6", &host, port);
    if (receivers->foreign || (!receivers->own && !is_this_machine(&host)))
        return stop_for_ip(guard, call, &host, port);
    if (receivers->own && port == guard->awaited_port) {
        guard->awaited_port = 0;
        guard->violation.message[0] = '\0';
    }
    if (receivers->own || guard->faulted)
        return receivers->own ? 0 : ECONNREFUSED;

    uint64_t since = guard->awaited_port ? guard->awaited_since : monotonic_ns();
    stop_for_ip(guard, call, &host, port); // withdrawn if its own server turns up in time
    if (monotonic_ns() - since > SERVER_PATIENCE)
        return STOP;
    guard->awaited_port = port;
    guard->awaited_since = since;
    return ECONNREFUSED;
}

static int check_bind(struct guard *guard, const struct call *call, const union address *address,
                      size_t length) {
    sa_family_t family = address->any.sa_family;
    if (family == AF_UNIX && *address->local.sun_path) {
        int answer = check_path(guard, call, AT_FDCWD, address->local.sun_path, USE_CREATE, false);
        return answer == EEXIST ? EADDRINUSE : answer;
    }
    guard->shares_outside |= (family == AF_UNIX && length > sizeof family) ||
                             ((family == AF_INET || family == AF_INET6) && address->ip4.sin_port);
    return 0;
}

static int check_address(struct guard *guard, const struct call *call, uint64_t pointer,
                         uint64_t given_length) {
    union address address = {.bytes = ""};
    size_t length = MIN((uint32_t)given_length, sizeof address.bytes - 1);
    int fd = (int)call->args[0];
    struct stat socket;
    if (!pointer || !length || !descriptor_status(call->task, fd, &socket))
        return 0;
    if (task_peek(call->task, pointer, &address, length) != length)
        return EFAULT;
    if (call->syscall->id == SYSCALL_bind)
        return check_bind(guard, call, &address, length);

    sa_family_t family = address.any.sa_family;
    if (family == AF_UNIX && *address.local.sun_path)
        return check_path(guard, call, AT_FDCWD, address.local.sun_path, USE_CONNECT, true);
    // To connect, AF_UNSPEC means "disconnect", but UDP sends to it as to AF_INET.
    if (family == AF_NETLINK || (family == AF_UNSPEC && call->syscall->id == SYSCALL_connect))
        return 0;
    if (guard->allowed->kinds & ALLOW_NETWORK) {
        guard->shares_outside = true;
        return 0;
    }
    struct receivers receivers = {guard, .device = socket.st_dev};
    if (family == AF_UNIX)
        return check_abstract(guard, call, &receivers, &address, length);
    if (family != AF_INET && family != AF_INET6 && family != AF_UNSPEC)
        return guard_stop(guard, call, "reach an address that is neither local nor IP", "network");
    char protocol[PROTOCOL_SIZE];
    descriptor_protocol(call->task, fd, protocol);
    return check_ip(guard, call, &receivers, &address, protocol);
}

static int check_messages(struct guard *guard, const struct call *call, size_t count) {
    enum { MMSGHDR_WORDS = 8 };
    int answer = 0;
    uint64_t name, length;
    for (size_t i = 0; !answer && i < MIN(count, IOV_MAX); i++)
        if (call_peek_word(call, call->args[1], i * MMSGHDR_WORDS, &name) &&
            call_peek_word(call, call->args[1], i * MMSGHDR_WORDS + 1, &length))
            answer = check_address(guard, call, name, length);
    return answer;
}

static int check_multiplexed(struct guard *guard, const struct call *call) {
    static const enum syscall_id ids[] = {[SYS_BIND] = SYSCALL_bind,
                                          [SYS_CONNECT] = SYSCALL_connect,
                                          [SYS_SENDTO] = SYSCALL_sendto,
                                          [SYS_SENDMSG] = SYSCALL_sendmsg,
                                          [SYS_SENDMMSG] = SYSCALL_sendmmsg};
    if (call->args[0] >= COUNT_OF(ids))
        return 0;
    struct call inner = *call;
    inner.syscall = syscall_by_id(ids[call->args[0]]);
    for (size_t i = 0; i < SYSCALL_MAX_ARGS; i++)
        call_peek_word(call, call->args[1], i, &inner.args[i]);
    return check_socket_call(guard, &inner);
}

int check_socket_call(struct guard *guard, const struct call *call) {
    switch (call->syscall->id) {
    case SYSCALL_connect:
    case SYSCALL_bind:
        return check_address(guard, call, call->args[1], call->args[2]);
    case SYSCALL_sendto:
        return check_address(guard, call, call->args[4], call->args[5]);
    case SYSCALL_sendmsg:
        return check_messages(guard, call, 1);
    case SYSCALL_sendmmsg:
        return check_messages(guard, call, (uint32_t)call->args[2]);
    case SYSCALL_socketcall:
        return check_multiplexed(guard, call);
    default:
        return 0;
    }
}
