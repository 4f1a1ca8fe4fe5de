// Asks the kernel about a descriptor while it is still open.
#include "tracer/descriptors/facts.h"
#include "tracer/recorder/recorder.h"

#include <errno.h>
#include <limits.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

enum { CONTROLLING_TERMINAL_DEVICE = 5 << 8 }; // /dev/tty

static int64_t describe(int fd, struct stat *status) {
    return gate_call((uint64_t)fd, (uint64_t)status, 0, 0, 0, SYS_fstat);
}

bool is_trace_file(int fd) {
    struct stat status;
    status.st_dev = status.st_ino = status.st_rdev = 0;
    return describe(fd, &status) == 0 &&
           ((status.st_dev == CONFIG->trace_device && status.st_ino == CONFIG->trace_inode) ||
            (CONFIG->trace_is_terminal && status.st_rdev == CONTROLLING_TERMINAL_DEVICE));
}

static int64_t read_link(const char *folder, int fd, char *into) {
    char path[DESCRIPTOR_FOLDER_SIZE + sizeof "2147483647"];
    char *end = path;
    while (*folder && end < path + DESCRIPTOR_FOLDER_SIZE)
        *end++ = *folder++;
    size_t digits = 1;
    for (int rest = fd; rest >= 10; rest /= 10)
        digits++;
    for (end[digits] = '\0'; digits > 0; fd /= 10)
        end[--digits] = (char)('0' + fd % 10);
    return gate_call((uint64_t)path, (uint64_t)into, PATH_MAX, 0, 0, SYS_readlink);
}

static bool read_endpoints(int fd, struct descriptor_facts *facts) {
    socklen_t size = FACTS_ADDRESS_SIZE;
    if (gate_call((uint64_t)fd, (uint64_t)facts->local, (uint64_t)&size, 0, 0, SYS_getsockname))
        return false;
    sa_family_t family = ((const struct sockaddr *)facts->local)->sa_family;
    if (family != AF_INET && family != AF_INET6)
        return false;
    // Unlike getpeername, this answers while the connection is still being made.
    gate_call((uint64_t)fd, SOL_SOCKET, SO_PEERNAME, (uint64_t)facts->peer, (uint64_t)&size,
              SYS_getsockopt);
    size = sizeof facts->protocol;
    return !gate_call((uint64_t)fd, SOL_SOCKET, SO_PROTOCOL, (uint64_t)&facts->protocol,
                      (uint64_t)&size, SYS_getsockopt);
}

bool gather_facts(struct writer *writer, int fd) {
    struct descriptor_facts *facts = (struct descriptor_facts *)writer->at;
    struct stat status;
    status.st_mode = status.st_rdev = 0;
    const char *folder = writer->thread->descriptor_folder;
    if (!*folder || writer_room(writer) < sizeof *facts + PATH_MAX ||
        (!CONFIG->omits_modes && describe(fd, &status)))
        return false;
    int64_t length = read_link(folder, fd, (char *)(facts + 1));
    if (length <= 0)
        return false;
    facts->device = status.st_rdev;
    facts->mode = status.st_mode;
    facts->link_length = (uint32_t)length;
    facts->protocol = 0;
    for (size_t i = 0; i < FACTS_ADDRESS_SIZE; i++)
        facts->local[i] = facts->peer[i] = 0;
    if (CONFIG->endpoints &&
        (!(status.st_mode & S_IFMT) || (S_ISSOCK(status.st_mode) && !read_endpoints(fd, facts))))
        return false;
    writer->at += roundup(sizeof *facts + (size_t)length, 8);
    return true;
}
