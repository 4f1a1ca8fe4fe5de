#include "sweep/inspect.h"

#include "base/alloc.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <sys/xattr.h>
#include <unistd.h>

size_t task_peek(const struct task *task, uint64_t address, void *into, size_t size) {
    struct iovec local = {into, size};
    struct iovec remote = {(void *)address, size};
    ssize_t got = process_vm_readv(task->tid, &local, 1, &remote, 1, 0);
    return got < 0 ? 0 : (size_t)got;
}

bool call_peek_word(const struct call *call, uint64_t address, size_t index, uint64_t *word) {
    size_t size = call->abi == ABI_64 ? sizeof(uint64_t) : sizeof(uint32_t);
    *word = 0;
    return task_peek(call->task, address + index * size, word, size) == size;
}

static char *descriptor_link(const struct task *task, int fd) {
    return xasprintf("/proc/%d/fd/%d", task->tid, fd);
}

bool descriptor_status(const struct task *task, int fd, struct stat *status) {
    AUTO_FREE char *link = descriptor_link(task, fd);
    return stat(link, status) == 0;
}

static int fdinfo_field(const struct task *task, int fd, const char *name, int base, int absent) {
    AUTO_FREE char *path = xasprintf("/proc/%d/fdinfo/%d", task->tid, fd);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    char text[512] = "";
    const char *field = read(file, text, sizeof text - 1) > 0 ? strstr(text, name) : nullptr;
    return field ? (int)strtol(field + strlen(name), nullptr, base) : absent;
}

int descriptor_flags(const struct task *task, int fd) {
    return fdinfo_field(task, fd, "\nflags:", 8, -1);
}

pid_t descriptor_process(const struct task *task, int fd) {
    return fdinfo_field(task, fd, "\nPid:", 10, 0);
}

void descriptor_protocol(const struct task *task, int fd, char protocol[PROTOCOL_SIZE]) {
    AUTO_FREE char *link = descriptor_link(task, fd);
    ssize_t length = getxattr(link, "system.sockprotoname", protocol, PROTOCOL_SIZE - 1);
    protocol[MAX(length, 0)] = '\0';
}
