// Renders a stream of decoded values in strace's notation.
#pragma once

#include "output/text_scalars.h"
#include "syscalls/value.h"

// What goes before or after a value.
struct text_mark {
    char text[6];
    uint8_t length;
    uint8_t naming; // enum naming: whether the value that follows shows its name
};

struct text_group {
    struct text_mark next;      // before the next value
    struct text_mark separator; // before those after it
    uint8_t kind;               // enum value_kind; VALUE_END for the arguments themselves
    uint8_t constants;          // enum constant_style, within the group
    uint8_t spelling;           // enum constant_style, as it applies to a VALUE_SYMBOLIC itself
    size_t start;               // the length of the text before it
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

// For a writer that goes on after values that another wrote.
static inline void text_writer_resume(struct text_writer *writer) {
    writer->group->next = writer->group->separator;
}
