// Kinds of struct that several families of calls share.
#pragma once

#include "syscalls/decoder.h"
#include "syscalls/types.h"

static inline struct bytes bytes_from(struct bytes bytes, size_t offset) {
    return (struct bytes){bytes.data + offset, bytes.size - offset, bytes.address + offset};
}

// Makes a step copy the readable start of so many bytes.
void plan_bytes(struct capture_step *step, uint16_t size);

void decode_struct(struct decoder *decoder, const struct field *members, const char *data);
// The leading members that lie wholly within the bytes. Returns the first that does not.
const struct field *decode_leading_members(struct decoder *decoder, const struct field *members,
                                           struct bytes bytes);
// As many elements as the bytes hold, up to `most`.
void decode_elements_in(struct decoder *decoder, const struct type *type, struct bytes bytes,
                        size_t most);

// Members that are sometimes left out.

void decode_nonzero_member(struct decoder *decoder, const char *name, const struct type *type,
                           uint64_t value);

// Defines a member's `when`: that the member at `offset` has any of the bits.
#define WHEN_SET(name, offset, size, bits)                                                         \
    static bool name(const struct decoder *decoder) {                                              \
        return load(decoder->record + (offset), size) & (bits);                                    \
    }

// Reserved members, which are left out while they are zero.
extern const struct type type_spare8, type_spare16, type_spare32, type_spare64;
void decode_spares(struct decoder *decoder, const struct type *type, struct bytes spares);
// Defines type_NAME: a reserved array of so many bytes.
#define SPARES(name, element, length)                                                              \
    static void decode_##name(struct decoder *decoder, struct bytes spares) {                      \
        decode_spares(decoder, &type_##element, spares);                                           \
    }                                                                                              \
    static RECORD(name, length, decode_##name)

// Structs that later kernels may extend.

// What follows the `known` bytes, unless it is all zeros.
void decode_unknown_tail(struct decoder *decoder, uint64_t address, size_t known, uint64_t size);
bool has_unknown_tail(struct decoder *decoder, uint64_t address, size_t known, uint64_t size);

// Defines type_NAME: `base` and its tail, whose size an argument gives. If that is all
// that it reads, give it `.plan = plan_growing`.
#define GROWING(name, base, ...)                                                                   \
    static void follow_##name(struct decoder *decoder, uint64_t address, uint64_t size) {          \
        decode_growing(decoder, &type_##base, address, size);                                      \
    }                                                                                              \
    static POINTER(name, follow_##name, __VA_ARGS__)
void decode_growing(struct decoder *decoder, const struct type *type, uint64_t address,
                    uint64_t size);
void plan_growing(struct capture_step *step, const struct detail *detail);

// Structs that go both ways.

// Defines type_NAME for an UPDATED struct: the members that the caller gave, then the kernel's.
#define EXCHANGED(name, bytes, given, returned, ...)                                               \
    static void follow_##name(struct decoder *decoder, uint64_t address, uint64_t) {               \
        decode_exchanged(decoder, address, given, returned);                                       \
    }                                                                                              \
    static POINTER(name, follow_##name, .size = bytes, .plan = plan_exchanged, __VA_ARGS__)
void decode_exchanged(struct decoder *decoder, uint64_t address, const struct field *given,
                      const struct field *returned);
void plan_exchanged(struct capture_step *step, const struct detail *detail);
