// The vocabulary in which calls are described. docs/adding-a-syscall.md explains it by example.
#pragma once

#include "syscalls/capture_plan.h"
#include "syscalls/event.h"
#include "syscalls/value.h"

#include <errno.h>

// A piece of the program's memory. It need not be aligned.
struct bytes {
    const char *data;
    size_t size;
    uint64_t address;
};

enum type_kind {
    TYPE_SCALAR, // emitted as `value_kind`, or by `scalar`
    TYPE_STRUCT, // `members`
    TYPE_RECORD, // `size` bytes, emitted by `contents`
    // The rest can only be pointed to.
    TYPE_BLOB,    // as many bytes as the field counts, up to `size` unless 0; emitted by `contents`
    TYPE_BUFFER,  // as many bytes as the field counts, cut at the string limit
    TYPE_STRING,  // ends with a NUL; cut at `size` bytes, or at the string limit if that is 0
    TYPE_PATH,    // a string that names a file which the call uses
    TYPE_POINTER, // `follow` reads whatever it needs
};

struct type {
    enum type_kind kind;
    uint16_t size;
    uint16_t size32; // in ABI_32, if it differs
    enum value_kind value_kind;
    enum radix radix;
    uint8_t options;        // enum value_option bits
    uint8_t digits;         // as in struct value
    bool holds_descriptors; // somewhere within it
    bool follows_pointers;  // its members or its hook read further memory
    union {
        const struct constants *constants;
        const struct field *members; // ends with a null name
    };
    union {
        void (*scalar)(struct decoder *decoder, uint64_t value);
        void (*contents)(struct decoder *decoder, struct bytes bytes);
        void (*follow)(struct decoder *decoder, uint64_t address, uint64_t count);
    };
    // TYPE_POINTER: completes the step that copies all that `follow` reads. Without it, a call
    // that passes such a pointer has to stop for the tracer, as it does if this sets the shape to
    // CAPTURE_NOTHING.
    void (*plan)(struct capture_step *step, const struct detail *detail);
};

enum access : uint8_t {
    ACCESS_VALUE,   // the register or member itself
    ACCESS_IN,      // points to what the kernel reads
    ACCESS_WATCHED, // the same, and the result's note reads it again afterwards
    ACCESS_OUT,     // points to what the kernel writes
    ACCESS_UPDATED, // points to what the kernel reads and writes; shown on exit
};

// An argument, or a member of a struct.
struct field {
    const char *name;
    const struct type *type;
    bool (*when)(const struct decoder *decoder);   // otherwise it is left out
    bool (*filled)(const struct decoder *decoder); // ACCESS_OUT: if success is not the condition
    enum access access;
    enum capture_count count; // bytes of a buffer or blob, or elements of an array
    uint8_t count_arg;        // a register, from 0
    uint8_t position;         // set by REGISTER
    uint16_t length;          // of an array or a string of fixed size
    uint16_t offset;
    uint16_t offset32; // in ABI_32, if it differs
    bool labelled;     // text shows the argument's name unasked
    bool minor;        // a member that is shown only with -v
    bool unproven;     // ACCESS_OUT: the call can succeed without writing it
};

struct command {
    const char *name;
    uint32_t value;
    struct signature signature;
};

// The register `selector` chooses the remaining arguments, and perhaps the result.
struct commands {
    uint8_t selector;
    bool wide;     // the kernel reads the whole register, so a high bit makes a command unknown
    uint32_t mask; // of the selector; 0 stands for all 32 bits
    const char *unknown;         // "F_???"
    const struct command *list;  // ends with a null name
    const struct commands *more; // another file's list of further commands
    struct signature signature;  // of any other command
};

#define NUMBERS(name, ...) extern const struct syscall described_##name;
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
extern const struct syscall described_unknown;

// Calls.
#define SYSCALL(call, class_bits, ...)                                                             \
    const struct syscall described_##call = {                                                      \
        .name = #call, .id = SYSCALL_##call, .classes = (class_bits), __VA_ARGS__}
#define ARGS(...) .signature.args = FIELDS(__VA_ARGS__)
#define RAW_ARGS(arg_count) .signature.raw_count = (arg_count)
#define RETURNS(result_type) .signature.result = &type_##result_type
#define NOTE(hook) .signature.note = (hook)
#define SWITCH(table) .signature.commands = &(table)
#define LIKE(call) .borrowed = &described_##call.signature
#define ARGS_ON_32(...) .borrowed32 = (&(const struct signature){.args = FIELDS(__VA_ARGS__)})
#define FAILS(...) .errors = (const uint8_t[]){__VA_ARGS__, 0}
#define READS(form) .transfer = {TRANSFER_##form, .reads = true, .length_arg = 2}
#define WRITES(form) .transfer = {TRANSFER_##form, .writes = true, .length_arg = 2}
#define COPIES(source, target, length)                                                             \
    .transfer = {TRANSFER_DIRECT, true, true, source, target, length}

#define COMMANDS(...)                                                                              \
    .list = (const struct command[]) {                                                             \
        __VA_ARGS__, {0}                                                                           \
    }
#define COMMAND(command, number, ...) {.name = #command, .value = (number), __VA_ARGS__}

// Fields.

#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {}})
#define ARG(label, of, ...) {.name = #label, .type = &type_##of, __VA_ARGS__}
#define IN(label, of, ...) {.name = #label, .type = &type_##of, .access = ACCESS_IN, __VA_ARGS__}
#define OUT(label, of, ...) {.name = #label, .type = &type_##of, .access = ACCESS_OUT, __VA_ARGS__}
#define WATCHED(label, of, ...)                                                                    \
    {.name = #label, .type = &type_##of, .access = ACCESS_WATCHED, __VA_ARGS__}
#define UPDATED(label, of, ...)                                                                    \
    {.name = #label, .type = &type_##of, .access = ACCESS_UPDATED, __VA_ARGS__}
#define MEMBER(label, of, at, ...) {.name = #label, .type = &type_##of, .offset = (at), __VA_ARGS__}
#define MINOR(label, of, at, ...)                                                                  \
    {.name = #label, .type = &type_##of, .offset = (at), .minor = true, __VA_ARGS__}

#define BY_ARG(index) .count = COUNT_ARGUMENT, .count_arg = (index)
#define BY_INT_ARG(index) .count = COUNT_INT_ARGUMENT, .count_arg = (index)
#define BY_RESULT(bound) .count = COUNT_RESULT, .count_arg = (bound)
#define BY_POINTED(index) .count = COUNT_POINTED, .count_arg = (index)
// For an argument that is not in the next register. Those after it go on from there.
#define REGISTER(index) .position = ((index) + 1)

// Types. A size is a number of bytes, LONG or SIZES. Put `static` before a type of one file.
#define SIZES(in_64, in_32) (in_64), .size32 = (in_32)
#define LONG SIZES(8, 4)
#define TYPE(name, ...) const struct type type_##name = {__VA_ARGS__}
#define SCALAR(name, bytes, hook, ...)                                                             \
    const struct type type_##name = {.size = bytes, .scalar = (hook), __VA_ARGS__}
#define RECORD(name, bytes, hook, ...)                                                             \
    const struct type type_##name = {                                                              \
        .kind = TYPE_RECORD, .size = bytes, .contents = (hook), __VA_ARGS__}
#define BLOB(name, most, hook, ...)                                                                \
    const struct type type_##name = {                                                              \
        .kind = TYPE_BLOB, .size = most, .contents = (hook), __VA_ARGS__}
#define POINTER(name, hook, ...)                                                                   \
    const struct type type_##name = {.kind = TYPE_POINTER, .follow = (hook), __VA_ARGS__}
#define MEMBERS(...) .members = FIELDS(__VA_ARGS__)
#define STRUCT(name, bytes, ...)                                                                   \
    const struct type type_##name = {.kind = TYPE_STRUCT, .size = bytes, MEMBERS(__VA_ARGS__)}

#define NAMED(name, number) {#name, sizeof #name - 1, (number)}
#define NAMES(...)                                                                                 \
    .names = (const struct constant[]) {                                                           \
        __VA_ARGS__, {0}                                                                           \
    }
#define TABLE(hint, ...) (&(const struct constants){.unknown = (hint), __VA_ARGS__})
#define ENUM(name, bytes, hint, ...)                                                               \
    const struct type type_##name = {.size = bytes,                                                \
                                     .value_kind = VALUE_CONSTANT,                                 \
                                     .radix = RADIX_HEX,                                           \
                                     .constants = TABLE(hint, NAMES(__VA_ARGS__))}
#define FLAGS_WITH(name, bytes, hint, ...)                                                         \
    const struct type type_##name = {.size = bytes,                                                \
                                     .value_kind = VALUE_FLAGS,                                    \
                                     .radix = RADIX_HEX,                                           \
                                     .constants = TABLE(hint, __VA_ARGS__)}
#define FLAGS(name, bytes, hint, ...)                                                              \
    const struct type type_##name = {.size = bytes,                                                \
                                     .value_kind = VALUE_FLAGS,                                    \
                                     .radix = RADIX_HEX,                                           \
                                     .constants = TABLE(hint, NAMES(__VA_ARGS__))}
