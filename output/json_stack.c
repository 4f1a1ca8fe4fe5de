#include "output/json_stack.h"

static void write_frame(struct json_writer *json, const struct location *location, uint32_t index) {
    const struct source_frame *frame = &location->frames[index];
    json_open_object(json, nullptr);
    json_text(json, "object", location->object);
    json_address(json, "offset", location->offset);
    json_text(json, "function", frame->function);
    json_text(json, "file", frame->file);
    if (frame->file)
        json_unsigned(json, "line", frame->line);
    else
        json_none(json, "line");
    json_bool(json, "inlined", index + 1 < location->frame_count);
    json_close_object(json);
}

void json_stack(struct json_writer *json, const char *key, const struct stack *stack) {
    json_open_array(json, key);
    for (uint32_t depth = 0; depth < stack->depth; depth++)
        for (uint32_t i = 0; i < stack->locations[depth]->frame_count; i++)
            write_frame(json, stack->locations[depth], i);
    json_close_array(json);
}
