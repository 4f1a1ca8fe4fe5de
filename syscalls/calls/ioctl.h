// What the files of ioctl requests share.
#pragma once

#include "syscalls/decoder.h"
#include "syscalls/types.h"

// The arguments of a request that has a name, but no layout.
#define OPAQUE ARGS(ARG(argp, xlong))
// With -v, a generic one shows as many bytes as its number says, in the directions that it says.
#define GENERIC                                                                                    \
    ARGS(IN(argp, request_input), OUT(argp, request_output, REGISTER(2), .filled = always))
extern const struct type type_request_input, type_request_output;

// Chained in this order.
extern const struct commands terminal_requests, file_requests, socket_requests, block_requests;
