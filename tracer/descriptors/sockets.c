#include "tracer/descriptors/endpoints.h"

#include "base/alloc.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { PIDFD_OF_THREAD = O_EXCL }; // Linux 6.9

static uint64_t inode_in(const char *link) {
    const char *bracket = strchr(link, '[');
    return bracket ? strtoull(bracket + 1, nullptr, 10) : 0;
}

union inet_address {
    sa_family_t family;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    uint8_t bytes[FACTS_ADDRESS_SIZE];
};

static void append_address(struct buffer *into, const union inet_address *address) {
    char text[INET6_ADDRSTRLEN];
    if (address->family == AF_INET6)
        buffer_printf(into, "[%s]", inet_ntop(AF_INET6, &address->v6.sin6_addr, text, sizeof text));
    else
        buffer_append_text(into, inet_ntop(AF_INET, &address->v4.sin_addr, text, sizeof text));
    buffer_printf(into, ":%u", ntohs(address->v4.sin_port));
}

static const char *transport_name(int protocol) {
    switch (protocol) {
    case IPPROTO_TCP:
        return "TCP";
    case IPPROTO_UDP:
        return "UDP";
    case IPPROTO_UDPLITE:
        return "UDPLITE";
    case IPPROTO_DCCP:
        return "DCCP";
    case IPPROTO_SCTP:
        return "SCTP";
    case IPPROTO_MPTCP:
        return "MPTCP";
    case IPPROTO_ICMP:
    case IPPROTO_ICMPV6:
        return "PING";
    default:
        return nullptr;
    }
}

void endpoint_from_facts(const struct descriptor_facts *facts, const char *link,
                         struct buffer *into) {
    union inet_address local;
    union inet_address peer;
    memcpy(local.bytes, facts->local, sizeof local.bytes);
    memcpy(peer.bytes, facts->peer, sizeof peer.bytes);
    if (local.family != AF_INET && local.family != AF_INET6)
        return;
    // A raw socket gives its protocol as its port.
    uint16_t port = ntohs(local.v4.sin_port);
    const char *name = port == facts->protocol ? nullptr : transport_name(facts->protocol);
    buffer_printf(into, "%s%s:[", name ? name : "RAW", local.family == AF_INET6 ? "v6" : "");
    if (!name || port == 0) {
        buffer_printf(into, "%" PRIu64, inode_in(link));
    } else {
        append_address(into, &local);
        if (peer.family == local.family) {
            buffer_append_text(into, "->");
            append_address(into, &peer);
        }
    }
    buffer_append_char(into, ']');
}

static void append_netlink(int protocol, uint32_t port, struct buffer *into) {
#define NAME(protocol) [NETLINK_##protocol] = #protocol
    static const char *const names[] = {
        NAME(ROUTE),          NAME(UNUSED),    NAME(USERSOCK),      NAME(FIREWALL), NAME(SOCK_DIAG),
        NAME(NFLOG),          NAME(XFRM),      NAME(SELINUX),       NAME(ISCSI),    NAME(AUDIT),
        NAME(FIB_LOOKUP),     NAME(CONNECTOR), NAME(NETFILTER),     NAME(IP6_FW),   NAME(DNRTMSG),
        NAME(KOBJECT_UEVENT), NAME(GENERIC),   NAME(SCSITRANSPORT), NAME(ECRYPTFS), NAME(RDMA),
        NAME(CRYPTO),         NAME(SMC),
    };
#undef NAME
    if ((size_t)protocol < COUNT_OF(names) && names[protocol])
        buffer_printf(into, "NETLINK:[%s:%" PRIu32 "]", names[protocol], port);
    else
        buffer_printf(into, "NETLINK:[%d]", protocol);
}

// Asks a copy of the descriptor, which works in any network namespace.
static void append_addresses(struct live_descriptor socket, const char *link, struct buffer *into) {
    AUTO_CLOSE int task = (int)syscall(SYS_pidfd_open, socket.tid, PIDFD_OF_THREAD);
    if (task < 0)
        task = (int)syscall(SYS_pidfd_open, socket.pid, 0);
    AUTO_CLOSE int copy = (int)syscall(SYS_pidfd_getfd, task, socket.fd, 0);
    struct descriptor_facts facts = {};
    socklen_t size = sizeof facts.local;
    socklen_t protocol_size = sizeof facts.protocol;
    if (getsockname(copy, (struct sockaddr *)facts.local, &size) != 0 || size > sizeof facts.peer ||
        getsockopt(copy, SOL_SOCKET, SO_PROTOCOL, &facts.protocol, &protocol_size) != 0)
        return;
    struct sockaddr_nl netlink;
    memcpy(&netlink, facts.local, sizeof netlink);
    if (netlink.nl_family == AF_NETLINK && netlink.nl_pid != 0)
        append_netlink(facts.protocol, netlink.nl_pid, into);
    // Unlike getpeername, this answers while the connection is being made.
    getsockopt(copy, SOL_SOCKET, SO_PEERNAME, facts.peer, &size);
    endpoint_from_facts(&facts, link, into);
}

static void append_unix_path(const char *path, size_t size, struct buffer *into) {
    static const char special[] = "\"\\\t\n\v\f\r";
    static const char letters[] = "\"\\tnvfr";
    bool abstract = path[0] == '\0';
    buffer_append_text(into, abstract ? ",@\"" : ",\"");
    for (size_t i = abstract; i < size && path[i] != '\0'; i++) {
        const char *escape = strchr(special, path[i]);
        bool digit_follows = i + 1 < size && path[i + 1] >= '0' && path[i + 1] <= '7';
        if (escape)
            buffer_printf(into, "\\%c", letters[escape - special]);
        else if (path[i] < ' ' || path[i] > '~')
            buffer_printf(into, "\\%0*o", digit_follows ? 3 : 1, (uint8_t)path[i]);
        else
            buffer_append_char(into, path[i]);
    }
    buffer_append_char(into, '"');
}

// Only the socket monitoring interface knows the peer's inode.
static void append_unix_details(uint32_t inode, struct buffer *into) {
    const struct {
        struct nlmsghdr header;
        struct unix_diag_req body;
    } request = {
        {.nlmsg_len = sizeof request,
         .nlmsg_type = SOCK_DIAG_BY_FAMILY,
         .nlmsg_flags = NLM_F_REQUEST},
        {.sdiag_family = AF_UNIX,
         .udiag_ino = inode,
         .udiag_show = UDIAG_SHOW_NAME | UDIAG_SHOW_PEER,
         .udiag_cookie = {UINT32_MAX, UINT32_MAX}},
    };
    struct {
        struct nlmsghdr header;
        struct unix_diag_msg body;
        char attributes[512];
    } reply;
    AUTO_CLOSE int monitor = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
    if (send(monitor, &request, sizeof request, 0) < 0)
        return;
    ssize_t left = recv(monitor, &reply, sizeof reply, MSG_DONTWAIT) -
                   (ssize_t)(sizeof reply - sizeof reply.attributes);
    if (left < 0 || reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY)
        return;
    const struct rtattr *name = nullptr;
    for (struct rtattr *attribute = (struct rtattr *)reply.attributes; RTA_OK(attribute, left);
         attribute = RTA_NEXT(attribute, left)) {
        const uint32_t *peer = RTA_DATA(attribute);
        if (attribute->rta_type == UNIX_DIAG_NAME && RTA_PAYLOAD(attribute) > 0)
            name = attribute;
        else if (attribute->rta_type == UNIX_DIAG_PEER && *peer != 0)
            buffer_printf(into, "->%" PRIu32, *peer);
    }
    if (name)
        append_unix_path(RTA_DATA(name), RTA_PAYLOAD(name), into);
}

void endpoint_of_socket(struct live_descriptor socket, const char *link, struct buffer *into) {
    char path[64];
    char protocol[32] = "";
    snprintf(path, sizeof path, "/proc/%d/fd/%d", socket.tid, socket.fd);
    if (getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1) <= 0)
        return;
    bool is_unix = starts_with(protocol, "UNIX");
    size_t length = into->length;
    if (!is_unix)
        append_addresses(socket, link, into);
    if (into->length > length)
        return;
    buffer_printf(into, "%s:[%" PRIu64, protocol, inode_in(link));
    if (is_unix)
        append_unix_details((uint32_t)inode_in(link), into);
    buffer_append_char(into, ']');
}

// What follows the inode, if the endpoint starts with it.
static const char *after_inode(const struct file *file) {
    const char *bracket =
        file->kind == FILE_SOCKET && file->endpoint ? strchr(file->endpoint, '[') : nullptr;
    return bracket ? bracket + 1 + strspn(bracket + 1, "0123456789") : "";
}

bool endpoint_awaits_peer(const struct file *file) {
    char next = *after_inode(file);
    return (next == ']' || next == ',') && starts_with(file->endpoint, "UNIX");
}

bool endpoint_awaits_address(const struct file *file) {
    return *after_inode(file) == ']' &&
           (starts_with(file->endpoint, "UDP") || starts_with(file->endpoint, "TCP") ||
            starts_with(file->endpoint, "NETLINK"));
}
