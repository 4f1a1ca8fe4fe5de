// What to copy from a program's memory for one call, in a form that the in-process recorder can
// follow without the descriptions. Plain data: the recorder includes this file.
#pragma once

#include <stdint.h>

// Followed by `length` bytes, padded to a multiple of 8. A copy that ran into unreadable memory
// holds the readable start.
struct snapshot_piece {
    uint64_t address;
    uint64_t length;
};

enum capture_shape : uint8_t {
    CAPTURE_NOTHING,
    CAPTURE_BYTES,    // MIN(count * unit, limit) bytes
    CAPTURE_STRING,   // through the first NUL, `limit` bytes at most
    CAPTURE_IOVEC,    // MIN(count, limit) iovecs, and MIN(iov_len, limit) bytes of each buffer
    CAPTURE_MESSAGE,  // a msghdr, its name, its control data, and its iovecs as above
    CAPTURE_MESSAGES, // `count` mmsghdrs, each as above
};

enum capture_count : uint8_t {
    COUNT_ONE,
    COUNT_ARGUMENT,     // args[count_arg]
    COUNT_INT_ARGUMENT, // the low 32 bits of args[count_arg]
    COUNT_RESULT,       // the result, which args[count_arg] bounds
    COUNT_POINTED,      // the 32-bit value that args[count_arg] points to, at that moment
};

enum capture_moment : uint8_t { CAPTURE_ON_ENTRY, CAPTURE_ON_SUCCESS, CAPTURE_ON_ANY_EXIT };

// A null pointer copies nothing. Copying more than the decoder reads is harmless.
struct capture_step {
    enum capture_shape shape;
    enum capture_moment moment;
    uint8_t pointer_arg;
    enum capture_count count;
    uint8_t count_arg;
    bool proven; // CAPTURE_ON_SUCCESS only: success means that the kernel wrote all these bytes
    uint16_t unit;
    uint32_t limit;
};

enum { CAPTURE_MAX_STEPS = 10 };

// A call follows the first of its plans for which `(args[selector_arg] & mask) == value`.
struct capture_plan {
    uint32_t mask;
    uint32_t value;
    uint8_t selector_arg;
    bool needs_tracer;       // the steps cannot express what the decoder reads
    bool returns_descriptor; // a successful result is a new descriptor
    uint8_t step_count;
    struct capture_step steps[CAPTURE_MAX_STEPS];
};
