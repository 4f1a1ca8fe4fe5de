#include "tracer/memory.h"

#include "base/alloc.h"
#include "syscalls/multiplexers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

size_t thread_peek(const struct thread *thread, uint64_t address, void *into, size_t size) {
    struct iovec local = {into, size};
    struct iovec remote = {(void *)address, size};
    ssize_t count = process_vm_readv(thread->task.tid, &local, 1, &remote, 1, 0);
    // Once a process is not dumpable, only a descriptor opened earlier still works.
    if (count < 0 && errno != EFAULT)
        count = pread(thread->space->memory_fd, into, size, (off_t)address);
    return (size_t)MAX(count, 0);
}

bool thread_poke(const struct thread *thread, uint64_t address, const void *from, size_t size) {
    if (thread->space->memory_fd >= 0)
        return pwrite(thread->space->memory_fd, from, size, (off_t)address) == (ssize_t)size;
    struct iovec local = {(void *)from, size};
    struct iovec remote = {(void *)address, size};
    return process_vm_writev(thread->task.tid, &local, 1, &remote, 1, 0) == (ssize_t)size;
}

struct thread_memory {
    struct live_memory live;
    const struct thread *thread;
};

static size_t read_live(const struct live_memory *live, uint64_t address, void *into, size_t size) {
    return thread_peek(CONTAINER_OF(live, struct thread_memory, live)->thread, address, into, size);
}

void memory_capture(struct thread *thread, enum phase phase, uint64_t stack_pointer) {
    const struct detail *detail = &thread->tracer->config->detail;
    if (!detail->memory && !detail->paths && !detail->files)
        return;
    struct thread_memory memory = {{read_live, stack_pointer}, thread};
    capture_call(&thread->call, phase, detail, &memory.live, &thread->memory[phase]);
}

bool memory_unwrap_call(struct thread *thread) {
    struct thread_memory memory = {{read_live, 0}, thread};
    return call_unwrap(&thread->call, &memory.live);
}

bool proc_is_ours(void) {
    static enum { UNKNOWN, OURS, FOREIGN } verdict;
    if (verdict == UNKNOWN) {
        char self[16] = "";
        bool same = readlink("/proc/self", self, sizeof self - 1) > 0 &&
                    strtol(self, nullptr, 10) == getpid();
        verdict = same ? OURS : FOREIGN;
    }
    return verdict == OURS;
}

int proc_open(pid_t tid, const char *name, int flags) {
    if (!proc_is_ours())
        return -1;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", tid, name);
    return open(path, flags | O_CLOEXEC);
}

bool proc_read(pid_t tid, const char *name, char *into, size_t size) {
    AUTO_CLOSE int fd = proc_open(tid, name, O_RDONLY);
    ssize_t length = read(fd, into, size - 1);
    into[MAX(length, 0)] = '\0';
    return length > 0;
}

void proc_read_name(pid_t tid, char name[TASK_NAME_SIZE]) {
    char line[TASK_NAME_SIZE + 1] = "";
    if (!proc_read(tid, "comm", line, sizeof line))
        return;
    line[strlen(line) - 1] = '\0'; // the newline
    memcpy(name, line, TASK_NAME_SIZE);
}

static uint64_t status_field(const char *text, const char *label, int base) {
    const char *line = strstr(text, label);
    return line ? strtoull(line + strlen(label), nullptr, base) : 0;
}

bool proc_read_status(pid_t tid, struct proc_status *status) {
    char text[16384]; // the list of groups comes first, and can be long
    bool found = proc_read(tid, "status", text, sizeof text);
    *status = (struct proc_status){
        .pending = status_field(text, "\nSigPnd:", 16) | status_field(text, "\nShdPnd:", 16),
        .blocked = status_field(text, "\nSigBlk:", 16),
        .ignored = status_field(text, "\nSigIgn:", 16),
        .caught = status_field(text, "\nSigCgt:", 16),
        .pid = (pid_t)status_field(text, "\nTgid:", 10),
        .tracer = (pid_t)status_field(text, "\nTracerPid:", 10),
        .uid = (uid_t)status_field(text, "\nUid:", 10),
        .filtered = status_field(text, "\nSeccomp:", 10) != 0,
        .zombie = strstr(text, "\nState:\tZ") != nullptr,
    };
    return found;
}
