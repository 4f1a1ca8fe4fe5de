// Ways of spelling a number that several families of calls share.
#pragma once

#include "syscalls/decoder.h"
#include "syscalls/types.h"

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

// Opens a group of parts that are ORed together.
void open_union(struct decoder *decoder, uint64_t number);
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

// Defines a type that is shown as another, but has a size of its own.
#define RESIZED(name, base, ...)                                                                   \
    static void decode_##name(struct decoder *decoder, uint64_t value) {                           \
        decode_scalar(decoder, &type_##base, value);                                               \
    }                                                                                              \
    static TYPE(name, .scalar = decode_##name, .size = __VA_ARGS__)

// `function(value)`
void decode_applied(struct decoder *decoder, const char *function, const struct type *type,
                    uint64_t value);
// `value<<12`
void decode_shifted(struct decoder *decoder, const struct type *type, uint64_t value,
                    const char *shift);
// `FIELD|FLAG`, where -X treats the two parts apart.
void decode_field_and_flags(struct decoder *decoder, const struct type *field, uint64_t mask,
                            const struct type *flags, uint64_t value);
// `???`
void emit_unreadable(struct decoder *decoder);
// `[NAME]=`, or `[7]=`. The value and VALUE_END are to follow.
void open_indexed(struct decoder *decoder, const struct type *names, uint64_t index);
