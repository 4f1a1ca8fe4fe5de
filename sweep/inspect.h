// Looks at the memory and descriptors of a living task.
#pragma once

#include "syscalls/event.h"

#include <sys/stat.h>

// Returns how many bytes could be read.
size_t task_peek(const struct task *task, uint64_t address, void *into, size_t size);
// The word at that index, in the size that the call's ABI gives it.
bool call_peek_word(const struct call *call, uint64_t address, size_t index, uint64_t *word);

bool descriptor_status(const struct task *task, int fd, struct stat *status);
// As F_GETFL; -1 if it is not open.
int descriptor_flags(const struct task *task, int fd);
// The process behind a pidfd: -1 if it has ended, and 0 for any other descriptor.
pid_t descriptor_process(const struct task *task, int fd);

enum { PROTOCOL_SIZE = 32 };
// "TCP", "UDPv6", "UNIX-STREAM" and so on; empty for anything but a socket.
void descriptor_protocol(const struct task *task, int fd, char protocol[PROTOCOL_SIZE]);
