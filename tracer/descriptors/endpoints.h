// The text for the far side of a socket, pidfd, eventfd or signalfd. It needs no further quoting.
#pragma once

#include "base/buffer.h"
#include "syscalls/event.h"
#include "tracer/descriptors/facts.h"

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

struct live_descriptor {
    pid_t pid;
    pid_t tid;
    int fd;
};

// These append to `into`; nothing if there is nothing to say. `link` is the text in /proc/PID/fd.
void endpoint_of_socket(struct live_descriptor socket, const char *link, struct buffer *into);
void endpoint_from_facts(const struct descriptor_facts *facts, const char *link,
                         struct buffer *into);
void endpoint_of_other(struct live_descriptor other, const char *link, struct buffer *into);

// A stream has no peer to show until the other side has accepted it.
bool endpoint_awaits_peer(const struct file *file);
// The first message that it sends will give it an address.
bool endpoint_awaits_address(const struct file *file);

bool endpoint_has_count(const struct file *file);
// The endpoint of an eventfd after a call has written or read `amount`.
void endpoint_after_transfer(const struct file *file, bool written, uint64_t amount,
                             struct buffer *into);
