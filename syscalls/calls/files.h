// What the families of calls on files and memory share.
#pragma once

#include "syscalls/calls/spelling.h"

#define PATH_AT ARG(dirfd, dirfd), IN(pathname, path)
#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

// calls/layouts.c

extern const struct type type_char;
// Reserved members, which are left out while they are zero.
extern const struct type type_spare8, type_spare16, type_spare32, type_spare64;
void decode_spares(struct decoder *decoder, const struct type *type, struct bytes spares);
// Defines type_NAME: a reserved array of so many bytes.
#define SPARES(name, element, length)                                                              \
    static void decode_##name(struct decoder *decoder, struct bytes spares) {                      \
        decode_spares(decoder, &type_##element, spares);                                           \
    }                                                                                              \
    static RECORD(name, length, decode_##name)

// Defines a member's `when`: that the member at `offset` has any of the bits.
#define WHEN_SET(name, offset, size, bits)                                                         \
    static bool name(const struct decoder *decoder) {                                              \
        return load(decoder->record + (offset), size) & (bits);                                    \
    }

static inline bool always(UNUSED const struct decoder *decoder) {
    return true;
}

static inline bool is_output(const struct decoder *decoder) {
    return decoder->phase == PHASE_EXIT;
}

void decode_struct(struct decoder *decoder, const struct field *members, const char *data);
// What the argument pointed to on entry. If that was unreadable, emits the address instead.
const char *fetch_given(struct decoder *decoder, uint64_t address, size_t size);
// NULL unless the call succeeded.
const char *fetch_returned(struct decoder *decoder, uint64_t address, size_t size);
// A RECORD's hook for a string in a field of fixed size.
void decode_padded(struct decoder *decoder, struct bytes text);
// `???`
void emit_unreadable(struct decoder *decoder);
// `[NAME]=`, or `[7]=`. The value and VALUE_END are to follow.
void open_indexed(struct decoder *decoder, const struct type *names, uint64_t index);

// Defines type_NAME: a struct that later kernels may extend, whose size an argument gives.
#define GROWING(name, base)                                                                        \
    static void follow_##name(struct decoder *decoder, uint64_t address, uint64_t size) {          \
        decode_growing(decoder, &type_##base, address, size);                                      \
    }                                                                                              \
    static POINTER(name, follow_##name, .plan = plan_growing)
void decode_growing(struct decoder *decoder, const struct type *type, uint64_t address,
                    uint64_t size);
void plan_growing(struct capture_step *step, const struct detail *detail);

// Defines type_NAME for an UPDATED struct: the members that the caller gave, then the kernel's.
#define EXCHANGED(name, bytes, given, returned, ...)                                               \
    static void follow_##name(struct decoder *decoder, uint64_t address, UNUSED uint64_t count) {  \
        decode_exchanged(decoder, address, given, returned);                                       \
    }                                                                                              \
    static POINTER(name, follow_##name, .size = bytes, .plan = plan_exchanged, __VA_ARGS__)
void decode_exchanged(struct decoder *decoder, uint64_t address, const struct field *given,
                      const struct field *returned);
void plan_exchanged(struct capture_step *step, const struct detail *detail);

// i386's oldest calls take a pointer to the arguments of `form`.
void decode_packed_arguments(struct decoder *decoder, const struct syscall *form, size_t count);
void note_packed_arguments(struct decoder *decoder, const struct syscall *form, size_t count);

// calls/io.c
extern const struct type type_transfer_flags;
extern const struct type type_bare_iovec; // whose buffer is not shown

// calls/io_uring.c
extern const struct type type_ring_flags;

// calls/mount.c
extern const struct type type_mount_attributes, type_propagations;

// calls/poll.c
extern const struct type type_wide_poll_events, type_mask_reference;

// calls/stat.c
extern const struct type type_file_system;

// calls/xattr.c
extern const struct type type_inode_flags;

// calls/paths.c
extern const struct type type_link_flags; // AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH

// The requests of ioctl, chained in this order. An opaque one has a name, but no layout.
#define OPAQUE ARGS(ARG(argp, xlong))
// With -v, a generic one shows as many bytes as its number says, in the directions that it says.
#define GENERIC                                                                                    \
    ARGS(IN(argp, request_input), OUT(argp, request_output, REGISTER(2), .filled = always))
extern const struct type type_request_input, type_request_output;
extern const struct commands file_requests, socket_requests, block_requests;

// arch/
extern const struct type type_wide_open_flags, type_stat64, type_old_stat;
