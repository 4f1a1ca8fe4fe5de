// Ways of showing values that several families of calls share.
#pragma once

#include "syscalls/decoder.h"
#include "syscalls/types.h"

// The arguments of a call on i386, where they differ and no other call has them.
#define ARGS_ON_32(...)                                                                            \
    .borrowed32 = &(const struct signature) {                                                      \
        .args = (const struct field[]) {                                                           \
            __VA_ARGS__, {                                                                         \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }

// Defines note_TYPE, which gives the names in the result, if it has any.
#define NAMING_NOTE(type)                                                                          \
    static void note_##type(struct decoder *decoder) {                                             \
        decode_result_names(decoder, &type_##type);                                                \
    }
void decode_result_names(struct decoder *decoder, const struct type *type);
// The same for an enumeration whose name is shown whatever -X says.
#define CONSTANT_NOTE(type)                                                                        \
    static void note_##type(struct decoder *decoder) {                                             \
        decode_result_constant(decoder, &type_##type);                                             \
    }
void decode_result_constant(struct decoder *decoder, const struct type *type);

// An address that has eight bytes in every ABI.
extern const struct type type_address64;

// Opens a group that holds names only, and so has no raw form.
void open_names(struct decoder *decoder, enum value_kind kind);
// As emit_symbolic, but -X applies to the constants inside too.
void open_formula(struct decoder *decoder, enum radix radix, uint64_t number);
// `3 /* comment */`, in every style.
void emit_commented(struct decoder *decoder, enum radix radix, uint64_t number,
                    const char *comment);
// `0x12 /* NAME */`, for an enumeration or flags.
void decode_explained(struct decoder *decoder, const struct type *type, uint64_t value);
// Defines a type that shows the constants of another in that way.
#define EXPLAINED(name, names, ...)                                                                \
    static void decode_##name(struct decoder *decoder, uint64_t value) {                           \
        decode_explained(decoder, &type_##names, value);                                           \
    }                                                                                              \
    static TYPE(name, .scalar = decode_##name, .size = __VA_ARGS__)

// `[value]`
void decode_bracketed(struct decoder *decoder, const struct type *type, uint64_t value);
// `function(value)`
void decode_applied(struct decoder *decoder, const char *function, const struct type *type,
                    uint64_t value);
// `value<<12`
void decode_shifted(struct decoder *decoder, const struct type *type, uint64_t value,
                    const char *shift);
// `FIELD|FLAG`, where -X treats the two parts apart.
void decode_field_and_flags(struct decoder *decoder, const struct type *field, uint64_t mask,
                            const struct type *flags, uint64_t value);
void decode_nonzero_member(struct decoder *decoder, const char *name, const struct type *type,
                           uint64_t value);
// The leading members that lie wholly within the bytes. Returns the first that does not.
const struct field *decode_leading_members(struct decoder *decoder, const struct field *members,
                                           struct bytes bytes);
// As many elements as the bytes hold, up to `most`.
void decode_elements_in(struct decoder *decoder, const struct type *type, struct bytes bytes,
                        size_t most);
// What follows the `known` bytes of a struct that may grow, unless it is all zeros.
void decode_unknown_tail(struct decoder *decoder, uint64_t address, size_t known, uint64_t size);
bool has_unknown_tail(struct decoder *decoder, uint64_t address, size_t known, uint64_t size);

// Makes a step copy the readable start of so many bytes.
void plan_bytes(struct capture_step *step, uint16_t size);

static inline size_t element_limit(const struct decoder *decoder) {
    return decoder->options.unabbreviated ? SIZE_MAX : decoder->options.string_limit;
}

static inline struct bytes bytes_from(struct bytes bytes, size_t offset) {
    return (struct bytes){bytes.data + offset, bytes.size - offset, bytes.address + offset};
}
