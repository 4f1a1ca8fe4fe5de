// What decoding yields: a stream of values, which each output renders in its own way.
#pragma once

#include "syscalls/constants.h"

enum value_kind : uint8_t {
    VALUE_NUMBER,
    VALUE_ADDRESS,
    VALUE_CONSTANT,   // `text` is its name, `length` bytes long
    VALUE_UNKNOWN,    // a constant that has no name; `text` is a hint such as "O_???", or null
    VALUE_FLAGS,      // see `flags`
    VALUE_STRING,     // `length` bytes of any kind at `text`
    VALUE_DESCRIPTOR, // may be AT_FDCWD, if VALUE_IS_DIRECTORY
    VALUE_PID,
    VALUE_GROUP_ID, // of a process group or session
    VALUE_DATE,     // `number` seconds and `length` nanoseconds since the epoch

    VALUE_MORE,    // members or elements were left out
    VALUE_CHANGED, // the next value is what the call made of the one before
    VALUE_SYNTAX,  // `text` is punctuation within a phrase, and carries no data

    // Each of these opens a group, which VALUE_END closes.
    VALUE_STRUCT,
    VALUE_ARRAY,
    VALUE_POINTEE,      // the one number that a pointer leads to
    VALUE_SET,          // [INT QUIT]
    VALUE_INVERTED_SET, // ~[KILL STOP]
    VALUE_UNION,        // parts that are ORed together into `number`
    VALUE_PHRASE,       // values and syntax with nothing in between: @"name"
    VALUE_SYMBOLIC,     // a phrase that spells out `raw`: makedev(0x1, 0x3)
    VALUE_COMMENT,      // a phrase that explains the value before it
    VALUE_NOTE,         // values that explain a result; may be empty
    VALUE_END,
};

enum radix : uint8_t { RADIX_UNSIGNED, RADIX_SIGNED, RADIX_HEX, RADIX_OCTAL };

enum value_option {
    VALUE_IS_LABELLED = 1 << 0,  // text shows this argument's name unasked
    VALUE_IS_TRUNCATED = 1 << 1, // a string goes on
    VALUE_IS_BINARY = 1 << 2,    // a string is not meant as text
    VALUE_IS_CREATED = 1 << 3,   // the call made this descriptor
    VALUE_IS_DIRECTORY = 1 << 4, // a descriptor that paths start from
    VALUE_ALWAYS_NAMED = 1 << 5, // -X does not apply
    VALUE_SELF_NAMING = 1 << 6,  // a symbolic value whose phrase, alone, replaces `name=`
    VALUE_ONLY_NAMED = 1 << 7,   // named under -X verbose too, and left out under -X raw

    // These share bits with the options of strings and descriptors.
    VALUE_WHEN_ALONE = 1 << 1, // syntax that is left out where the raw value is shown too
    VALUE_ONLY_RAW = 1 << 2,   // a group that is shown only under -X raw
    VALUE_KEEPS_STYLE =
        1 << 3, // a symbolic or ONLY_NAMED group whose constants -X still applies to
};

struct value {
    const char *name; // of the argument or member; null for an element
    enum value_kind kind;
    enum radix radix;
    uint8_t options; // enum value_option bits
    uint8_t digits;  // a number is padded with zeros to this many
    uint32_t length;
    uint64_t number; // sign-extended if RADIX_SIGNED
    union {
        const char *text;
        const struct constants *flags;
        const struct value *raw;
    };
};

enum { VALUE_MAX_DEPTH = 16 }; // no description nests groups deeper

// Embed it in the output's own state. A value is valid only during the call.
struct emitter {
    void (*emit)(struct emitter *emitter, const struct value *value);
};
