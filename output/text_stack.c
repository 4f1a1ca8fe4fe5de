#include "output/text_stack.h"

#include "output/text_quote.h"

#include <inttypes.h>
#include <stdlib.h>

// Names come from the traced program, and must not reach a terminal as control sequences.
static void append_name(struct buffer *out, const char *name) {
    text_append_escaped(out, name, strlen(name), HEX_NEVER, false);
}

static void append_location(struct buffer *out, const struct location *location) {
    for (uint32_t i = 0; i < location->frame_count; i++) {
        const struct source_frame *frame = &location->frames[i];
        bool inlined = i + 1 < location->frame_count;
        buffer_append_text(out, " > ");
        append_name(out, location->object ? location->object : "[anonymous]");
        buffer_append_char(out, '(');
        if (frame->function) {
            append_name(out, frame->function);
            if (!inlined)
                buffer_printf(out, "+0x%" PRIx64, location->function_offset);
        }
        buffer_printf(out, ") [0x%" PRIx64 "]", location->offset);
        if (frame->file) {
            buffer_append_text(out, " at ");
            append_name(out, frame->file);
            buffer_printf(out, ":%" PRIu32, frame->line);
        }
        buffer_append_text(out, inlined ? " (inlined)\n" : "\n");
    }
}

void text_append_stack(struct buffer *out, struct stack_texts *texts, const struct stack *stack) {
    struct buffer *text = DENSE_AT(texts->by_id, stack->id);
    if (!text->length) {
        for (uint32_t i = 0; i < stack->depth; i++)
            append_location(text, stack->locations[i]);
        if (stack->truncated)
            buffer_append_text(text, " > too many stack frames\n");
    }
    if (text->length)
        buffer_append(out, text->data, text->length);
}

void stack_texts_free(struct stack_texts *texts) {
    for (size_t i = 0; i < texts->by_id.count; i++)
        buffer_free(&texts->by_id.items[i]);
    free(texts->by_id.items);
}
