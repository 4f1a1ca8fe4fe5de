// What the recorder finds out about a descriptor as soon as a call has made or changed it, since it
// may be closed before the tracer hears of the call. Plain data: the recorder includes this file.
#pragma once

#include <stdint.h>

enum { FACTS_ADDRESS_SIZE = 28 }; // holds an IPv6 socket address

// Followed by the text of its link in /proc/PID/fd.
struct descriptor_facts {
    uint64_t device; // st_rdev
    uint32_t mode;   // st_mode
    uint32_t link_length;
    // Only for IPv4 and IPv6 sockets when endpoints are wanted; otherwise zero. With endpoints
    // wanted, the recorder leaves other sockets and FILE_OTHER descriptors to the tracer.
    int32_t protocol;
    uint8_t local[FACTS_ADDRESS_SIZE];
    uint8_t peer[FACTS_ADDRESS_SIZE]; // by SO_PEERNAME, which answers during a connect; or zero
};
