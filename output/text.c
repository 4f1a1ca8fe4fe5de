#include "output/text.h"

#include "base/alloc.h"
#include "output/text_sink.h"

#include <stdlib.h>

static void start_run(struct text *text, const struct run *run) {
    text->run = run;
    if (text->destination.truncate && text->destination.fd >= 0)
        writer_truncate(&text->shared.writer);
}

static inline void print_call(struct text *text, const struct event *event) {
    const struct text_options *options = text->options;
    struct task_state *state = state_of(text, event->task);
    bool whole = event->kind == EVENT_CALL;
    if (options->json) {
        if (whole && !options->messages_only)
            json_print_call(text, state->stream, event->call);
    } else if (options->messages_only) {
        text_note_personality(text, state, event->call);
    } else if (whole) {
        text_print_call(text, state, event);
    } else {
        text_print_entry(text, state, event->call);
    }
}

static void text_consume(struct sink *sink, const struct event *event) {
    struct text *text = CONTAINER_OF(sink, struct text, sink);
    if (UNLIKELY(text->attached.threads) && event->kind != EVENT_TASK_START)
        text_announce_attached(text);
    switch (event->kind) {
    case EVENT_CALL_ENTRY:
        print_call(text, event);
        break;
    case EVENT_CALL:
        print_call(text, event);
        if (UNLIKELY(++text->calls == text->options->call_limit))
            text_announce_limit(text);
        break;
    case EVENT_SIGNAL:
    case EVENT_GROUP_STOP:
        if (text->options->messages_only)
            break;
        if (text->options->json)
            json_print_signal(text, state_of(text, event->task)->stream, event);
        else
            text_print_signal(text, event);
        break;
    case EVENT_RUN_START:
        start_run(text, event->run);
        break;
    case EVENT_TASK_START:
        text_start_task(text, event->task);
        break;
    case EVENT_TASK_END:
        text_end_task(text, event);
        break;
    case EVENT_RUN_END:
        stream_interrupt(&text->shared, " <detached ...>");
        break;
    default:
        break;
    }
}

static bool text_flush(struct sink *sink) {
    struct text *text = CONTAINER_OF(sink, struct text, sink);
    text_announce_attached(text);
    for (size_t i = 0; text->destination.fd < 0 && i < text->tasks.count; i++)
        if (text->tasks.items[i].stream)
            text_flush_own_stream(text, text->tasks.items[i].stream);
    return writer_flush(&text->shared.writer) && !text->failed;
}

static bool text_close(struct sink *sink) {
    struct text *text = CONTAINER_OF(sink, struct text, sink);
    for (size_t i = 0; i < text->tasks.count; i++)
        text_forget_task(text, &text->tasks.items[i]);
    bool succeeded = text_flush(sink);
    succeeded &= writer_close(&text->shared.writer);
    free(text->tasks.items);
    buffer_free(&text->shared.held);
    stack_texts_free(&text->stacks);
    json_values_free(&text->json);
    free(text);
    return succeeded;
}

struct sink *text_open(const struct text_options *options, struct text_destination destination) {
    struct text *text = NEW(struct text);
    *text = (struct text){
        .sink = {text_consume, text_flush, text_close},
        .options = options,
        .destination = destination,
        .clock = {.format = options->clock, .precision = options->clock_precision},
        .shared.writer = {.fd = destination.fd, .name = destination.name},
    };
    for (size_t i = 0; i < 4; i++) {
        struct text_style *style = &text->styles[i / 2][i % 2];
        *style = options->style;
        style->decoding.unabbreviated = i / 2;
        style->decoding.shallow = i % 2;
    }
    return &text->sink;
}
