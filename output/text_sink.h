// The state of the text sink, shared by the files that make it up.
#pragma once

#include "output/json_values.h"
#include "output/text.h"
#include "output/text_stack.h"
#include "output/text_stream.h"

constexpr uint64_t NO_ADDRESS = UINT64_MAX;

struct task_state {
    struct text_stream *stream;
    char *file_name; // if the stream is the task's own
    enum abi abi;
    uint64_t number; // of its last call
    // The text of its ids, as each line has them. A thread's tid changes when it calls exec.
    struct {
        pid_t tid;
        uint8_t length;
        char text[48];
    } ids;
};

struct text {
    struct sink sink;
    const struct text_options *options;
    struct text_destination destination;
    struct text_style styles[2][2]; // by whether the call is unabbreviated, and shallow
    struct wall_clock clock;
    const struct run *run;
    struct text_stream shared;
    DENSE_ARRAY(struct task_state) tasks;
    size_t living;
    uint64_t calls;
    enum abi last_abi;
    struct {
        pid_t pid;
        size_t threads;
    } attached; // not yet announced
    struct stack_texts stacks;
    struct json_values json;
    bool failed; // a task's own file
};

static inline struct task_state *state_of(struct text *text, const struct task *task) {
    return DENSE_AT(text->tasks, task->slot);
}

// False if the text of the task's ids has to be written afresh, and then given to remember_ids.
static inline bool recall_ids(struct buffer *out, const struct task_state *state,
                              const struct task *task) {
    if (UNLIKELY(state->ids.tid != task->tid))
        return false;
    memcpy(buffer_reserve(out, sizeof state->ids.text), state->ids.text, sizeof state->ids.text);
    out->length += state->ids.length;
    return true;
}

static inline void remember_ids(const struct buffer *out, size_t start, struct task_state *state,
                                const struct task *task) {
    state->ids.tid = task->tid;
    state->ids.length = (uint8_t)(out->length - start);
    memcpy(state->ids.text, out->data + start, state->ids.length);
}

static inline const struct text_style *style_for(const struct text *text, const struct call *call) {
    const struct text_options *options = text->options;
    return &text->styles[syscall_set_has(&options->unabbreviated, call->abi, call->number)]
                        [syscall_set_has(&options->shallow, call->abi, call->number)];
}

static inline bool is_raw(const struct text *text, const struct call *call) {
    return syscall_set_has(&text->options->raw, call->abi, call->number);
}

static inline struct stack shown_part(const struct text *text, const struct stack *stack) {
    uint32_t limit = text->options->frame_limit;
    return limit && stack->depth > limit ? (struct stack){stack->id, limit, true, stack->locations}
                                         : *stack;
}

// json_lines.c

void json_print_call(struct text *text, struct text_stream *stream, const struct call *call);
void json_print_signal(struct text *text, struct text_stream *stream, const struct event *event);
void json_print_end(struct text *text, struct text_stream *stream, const struct event *event);

// text_line.c

// Ends any open line, and writes the pid, times, number and address. Returns where to go on.
struct buffer *text_begin_line(struct text *text, const struct task *task, uint64_t time,
                               uint64_t address);
void text_append_frames(struct text *text, struct buffer *out, const struct stack *stack);

// `stack` may be null.
static inline void text_end_line(struct text *text, struct text_stream *stream,
                                 const struct stack *stack) {
    if (stack && text->options->stacks && stack->depth)
        text_append_frames(text, &stream->writer.buffer, stack);
    stream_end_line(stream);
}

// text_call_line.c

void text_note_personality(struct text *text, struct task_state *state, const struct call *call);
void text_print_entry(struct text *text, struct task_state *state, const struct call *call);
void text_print_call(struct text *text, struct task_state *state, const struct event *event);

// text_tasks.c

void text_start_task(struct text *text, const struct task *task);
void text_announce_limit(struct text *text);
void text_announce_attached(struct text *text);
void text_print_signal(struct text *text, const struct event *event);
void text_end_task(struct text *text, const struct event *event);
void text_flush_own_stream(struct text *text, struct text_stream *stream);
void text_forget_task(struct text *text, struct task_state *state);
