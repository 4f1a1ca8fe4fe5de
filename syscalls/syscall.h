// Which calls exist, and what each one is.
#pragma once

#include "base/common.h"

enum abi { ABI_64, ABI_32, ABI_X32, ABI_COUNT };

enum {
    SYSCALL_MAX_ARGS = 6,
    SYSCALL_NUMBER_LIMIT = 576, // every known number is below it; x32's marker bit is left out
};

// One per name, whatever the ABI.
enum syscall_id {
#define NUMBERS(name, ...) SYSCALL_##name,
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
    SYSCALL_UNKNOWN,
    SYSCALL_ID_COUNT
};

// The %classes of `-e trace=`.
enum syscall_class {
    CLASS_FILE = 1 << 0,
    CLASS_DESC = 1 << 1,
    CLASS_PROCESS = 1 << 2,
    CLASS_NETWORK = 1 << 3,
    CLASS_SIGNAL = 1 << 4,
    CLASS_IPC = 1 << 5,
    CLASS_MEMORY = 1 << 6,
    CLASS_CREDS = 1 << 7,
    CLASS_CLOCK = 1 << 8,
    CLASS_PURE = 1 << 9,
    CLASS_STAT = 1 << 10,
    CLASS_LSTAT = 1 << 11,
    CLASS_FSTAT = 1 << 12,
    CLASS_STATFS = 1 << 13,
    CLASS_FSTATFS = 1 << 14,
    CLASS_OTHER_STATFS = 1 << 15,
};

enum transfer_shape {
    TRANSFER_NONE,
    TRANSFER_BUFFER,  // argument 1 is a buffer
    TRANSFER_VECTOR,  // argument 1 is an array of iovecs
    TRANSFER_MESSAGE, // argument 1 is a msghdr
    TRANSFER_DIRECT,  // from one descriptor to another
};

// How a call moves data. Unless the shape is TRANSFER_NONE, its result is a count of bytes.
struct transfer {
    enum transfer_shape shape;
    bool reads, writes;
    uint8_t source_arg; // with `reads`: the descriptor
    uint8_t target_arg; // with `writes`: the descriptor
    uint8_t length_arg; // bytes asked for, or iovecs; a message has none
};

struct decoder;

// The arguments and result of a call, or of one of its commands: see syscalls/description.h.
struct signature {
    const struct field *args;              // ends with a null name; null if there are none
    uint8_t raw_count;                     // so many more follow in hexadecimal, as arg1, arg2...
    const struct commands *commands;       // the arguments after `args` depend on a command
    const struct type *result;             // null for a plain number
    void (*note)(struct decoder *decoder); // emits what explains a successful result
};

struct syscall {
    const char *name; // null for SYSCALL_UNKNOWN
    enum syscall_id id;
    uint16_t classes; // enum syscall_class bits
    struct transfer transfer;
    const uint8_t *errors; // what a correct program may meet, likeliest first; ends with 0, or null
    struct signature signature;
    const struct signature *borrowed;   // stands in for `signature`
    const struct signature *borrowed32; // the same, for ABI_32 only
};

const struct syscall *syscall_by_id(enum syscall_id id);
// Never null: a number without a name gives the description of SYSCALL_UNKNOWN.
const struct syscall *syscall_by_number(enum abi abi, uint64_t number);
// -1 if the ABI lacks the call.
int syscall_number(enum abi abi, enum syscall_id id);
