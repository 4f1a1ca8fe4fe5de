// Renders a stream of decoded values in strace's notation.
#pragma once

#include "output/text_scalars.h"
#include "syscalls/value.h"

// A labelled value counts one more, and shows its name from NAME_ALWAYS on.
enum naming : uint8_t { NAME_NEVER, NAME_IF_LABELLED, NAME_ALWAYS };

// What goes before or after a value.
struct text_mark {
    char text[6];
    uint8_t length;
    enum naming naming; // whether the value that follows shows its name
};

struct text_group {
    struct text_mark next;         // before the next value
    struct text_mark separator;    // before those after it
    enum value_kind kind;          // VALUE_END for the arguments themselves
    enum constant_style constants; // within the group
    enum constant_style spelling;  // as it applies to a VALUE_SYMBOLIC itself
    size_t start;                  // the length of the text before it
};

struct text_writer {
    struct emitter emitter;
    struct buffer *out;
    const struct text_style *style;
    const struct call *call; // null for a signal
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
