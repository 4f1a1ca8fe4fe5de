// Renders a stream of decoded values in strace's notation.
#pragma once

#include "output/text_call.h"
#include "syscalls/value.h"

struct text_group {
    uint8_t kind;      // enum value_kind; VALUE_END for the arguments themselves
    uint8_t constants; // enum constant_style, within the group
    bool started;      // the next value needs a separator
    bool changed;      // the next value follows a VALUE_CHANGED
    uint8_t spelling;  // enum constant_style, as it applies to a VALUE_SYMBOLIC itself
    size_t start;      // the length of the text before it
};

struct text_writer {
    struct emitter emitter;
    struct buffer *out;
    const struct text_style *style;
    const struct call *call; // NULL for a signal
    const struct identities *identities;
    enum phase phase;
    struct text_group *group;
    struct text_group groups[VALUE_MAX_DEPTH];
};

void text_writer_start(struct text_writer *writer, struct buffer *out,
                       const struct text_style *style, const struct call *call, enum phase phase);

void text_append_number(struct buffer *out, enum radix radix, uint64_t number);
