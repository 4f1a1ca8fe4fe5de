#include "output/text.h"

#include "base/alloc.h"
#include "output/text_stack.h"
#include "output/text_stream.h"
#include "syscalls/arch/abi_names.h"
#include "syscalls/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PID_WIDTH = 5, NUMBER_WIDTH = 4, RELATIVE_SECONDS_WIDTH = 6 };
#define NO_ADDRESS UINT64_MAX

struct task_state {
    struct text_stream *stream;
    char *file_name; // if the stream is the task's own
    enum abi abi;
    uint64_t number; // of its last call
};

struct text {
    struct sink sink;
    const struct text_options *options;
    struct text_destination destination;
    struct text_style styles[2]; // indexed by whether the call is unabbreviated
    struct wall_clock clock;
    const struct run *run;
    struct text_stream shared;
    DENSE_ARRAY(struct task_state) tasks;
    size_t living;
    enum abi last_abi;
    struct {
        pid_t pid;
        size_t threads;
    } attached; // not yet announced
    struct stack_texts stacks;
    bool failed; // a task's own file
};

static struct task_state *state_of(struct text *text, const struct task *task) {
    return DENSE_AT(text->tasks, task->slot);
}

// Messages

// Goes to standard error, in order with the trace if that goes there too.
static void notify(struct text *text, pid_t tid, const char *what) {
    struct text_stream *stream = &text->shared;
    if (stream->writer.fd != STDERR_FILENO) {
        diag("Process %d %s", tid, what);
        return;
    }
    buffer_printf(stream->open_task ? &stream->held : &stream->writer.buffer, "%s: Process %d %s\n",
                  program_invocation_short_name, tid, what);
}

static void announce_attached(struct text *text) {
    size_t threads = text->attached.threads;
    if (LIKELY(!threads))
        return;
    AUTO_FREE char *several = xasprintf("attached with %zu threads", threads);
    notify(text, text->attached.pid, threads > 1 ? several : "attached");
    text->attached.threads = 0;
}

// The start of a line

static void append_pid(const struct text *text, struct buffer *out, pid_t tid) {
    if (text->options->pids == PID_ALWAYS) {
        size_t start = out->length;
        text_append_padded(out, (uint64_t)tid, 0, ' ');
        do
            buffer_append_char(out, ' ');
        while (out->length - start <= PID_WIDTH);
    } else if (text->options->pids == PID_WHEN_SEVERAL && text->living > 1) {
        buffer_append_text(out, "[pid ");
        text_append_padded(out, (uint64_t)tid, PID_WIDTH, ' ');
        buffer_append_text(out, "] ");
    }
}

static void append_times(struct text *text, struct text_stream *stream, uint64_t time) {
    const struct text_options *options = text->options;
    struct buffer *out = &stream->writer.buffer;
    if (options->clock) {
        text_append_clock(out, &text->clock, text->run, time);
        buffer_append_char(out, ' ');
    }
    if (options->relative_times) {
        // A call that is shown only once it has returned may have started before the last line.
        uint64_t previous = stream->previous_time ? MIN(stream->previous_time, time) : time;
        stream->previous_time = time;
        if (options->clock)
            buffer_append_text(out, "(+");
        text_append_seconds(out, time - previous, RELATIVE_SECONDS_WIDTH,
                            options->relative_precision);
        buffer_append_text(out, options->clock ? ") " : " ");
    }
}

static void append_address(struct buffer *out, uint64_t address, enum abi abi) {
    buffer_append_char(out, '[');
    for (int shift = abi == ABI_64 ? 60 : 28; shift >= 0; shift -= 4) {
        size_t digit = address == NO_ADDRESS ? 16 : (address >> shift) & 0xf;
        buffer_append_char(out, "0123456789abcdef?"[digit]);
    }
    buffer_append_text(out, "] ");
}

static struct buffer *begin_line(struct text *text, const struct task *task, uint64_t time,
                                 uint64_t address) {
    const struct task_state *state = state_of(text, task);
    struct text_stream *stream = state->stream;
    struct buffer *out = &stream->writer.buffer;
    stream_interrupt(stream, " <unfinished ...>");
    writer_flush_if_full(&stream->writer);
    stream->line_start = writer_position(&stream->writer);
    append_pid(text, out, task->tid);
    append_times(text, stream, time);
    if (text->options->numbers) {
        buffer_append_char(out, '[');
        text_append_padded(out, state->number, NUMBER_WIDTH, ' ');
        buffer_append_text(out, "] ");
    }
    if (text->options->addresses)
        append_address(out, address, state->abi);
    return out;
}

static void end_line(struct text *text, struct text_stream *stream, const struct stack *stack) {
    if (stack && text->options->stacks && stack->depth) {
        buffer_append_char(&stream->writer.buffer, '\n');
        text_append_stack(&stream->writer.buffer, &text->stacks, stack);
        stream->writer.buffer.length--; // its last newline comes next, with any held lines
    }
    stream_end_line(stream);
}

// Calls

static const struct text_style *style_for(const struct text *text, const struct call *call) {
    return &text->styles[syscall_set_has(&text->options->unabbreviated, call->abi, call->number)];
}

static void note_personality(struct text *text, struct task_state *state, const struct call *call) {
    if (LIKELY(call->abi == state->abi))
        return;
    text->last_abi = state->abi = call->abi;
    if (text->options->quiet & QUIET_PERSONALITY)
        return;
    buffer_printf(begin_line(text, call->task, call->start, call->address),
                  "[ Process PID=%d runs in %s mode. ]", call->task->tid, abi_mode_name(call->abi));
    stream_end_line(state->stream);
}

static void print_entry(struct text *text, struct task_state *state, const struct call *call) {
    note_personality(text, state, call);
    state->number = call->number;
    text_append_entry(begin_line(text, call->task, call->start, call->address), call,
                      style_for(text, call));
    state->stream->open_task = call->task;
}

static void print_resumption(struct text *text, const struct event *event) {
    const struct call *call = event->call;
    struct buffer *out = begin_line(text, call->task, event->time, call->address);
    buffer_append_text(out, "<... ");
    if (call->syscall->name)
        buffer_append_text(out, call->syscall->name);
    else
        buffer_printf(out, "syscall_%#llx", (unsigned long long)call->number);
    buffer_append_text(out, " resumed>");
}

static void append_tampering(struct buffer *out, unsigned tampering) {
    bool result = tampering & TAMPERED_RESULT;
    if (tampering & (TAMPERED_MEMORY | TAMPERED_LENGTH))
        buffer_append_text(out, result ? " (INJECTED: args, retval)" : " (INJECTED: args)");
    else if (result)
        buffer_append_text(out, " (INJECTED)");
    if (tampering & TAMPERED_DELAY)
        buffer_append_text(out, " (DELAYED)");
}

static void print_call(struct text *text, struct task_state *state, const struct event *event) {
    const struct call *call = event->call;
    struct text_stream *stream = state->stream;
    struct buffer *out = &stream->writer.buffer;
    if (!call->announced)
        print_entry(text, state, call);
    bool is_open = stream->open_task == call->task;
    if (call->outcome == CALL_DETACHED) {
        if (is_open)
            stream_interrupt(stream, " <detached ...>");
        return;
    }
    if (!is_open)
        print_resumption(text, event);

    const struct text_style *style = style_for(text, call);
    text_append_exit(out, call, style);
    stream_pad(stream, text->options->result_column);
    buffer_append_text(out, "= ");
    text_append_result(out, call, style);
    if (call->outcome == CALL_RETURNED) {
        if (UNLIKELY(call->tampering))
            append_tampering(out, call->tampering);
        if (text->options->durations) {
            buffer_append_text(out, " <");
            text_append_seconds(out, call->duration, 0, text->options->duration_precision);
            buffer_append_char(out, '>');
        }
    }
    end_line(text, stream, call->stack);
}

// Signals

static void append_signal(struct buffer *out, int number) {
    const char *name = signal_name(number);
    if (name)
        buffer_append_text(out, name);
    else
        text_append_padded(out, (uint64_t)number, 0, ' ');
}

static void print_signal(struct text *text, const struct event *event) {
    struct buffer *out = begin_line(text, event->task, event->time, event->signal.address);
    buffer_append_text(out, event->kind == EVENT_GROUP_STOP ? "--- stopped by " : "--- ");
    append_signal(out, event->signal.number);
    if (event->signal.info) {
        buffer_append_char(out, ' ');
        text_append_siginfo(out, event->signal.info, &text->options->style);
    }
    buffer_append_text(out, " ---");
    end_line(text, state_of(text, event->task)->stream, event->signal.stack);
}

// Tasks

static void open_own_stream(struct text *text, struct task_state *state, pid_t tid) {
    state->file_name = xasprintf("%s.%d", text->destination.name, tid);
    state->stream = NEW(struct text_stream);
    struct writer *writer = &state->stream->writer;
    writer->name = state->file_name;
    writer->failed = text->failed;
    writer->fd = open_for_output(writer->name, text->destination.truncate ? O_TRUNC : O_APPEND);
    if (writer->fd < 0)
        writer_fail(writer);
    text->failed = writer->failed;
}

// After one file has failed, the others fail silently.
static void flush_own_stream(struct text *text, struct text_stream *stream) {
    stream->writer.failed |= text->failed;
    text->failed = !writer_flush(&stream->writer);
}

static void forget_task(struct text *text, struct task_state *state) {
    if (state->file_name) {
        struct text_stream *stream = state->stream;
        stream_interrupt(stream, " <detached ...>");
        flush_own_stream(text, stream);
        close_descriptor(&stream->writer.fd);
        buffer_free(&stream->writer.buffer);
        free(stream);
        free(state->file_name);
    }
    *state = (struct task_state){0};
}

// As opposed to the command, which has no creator either.
static bool was_attached(const struct text *text, const struct task *task) {
    const pid_t *attach = text->options->attach;
    for (size_t i = 0; attach && i < text->run->attach_count; i++)
        if (attach[i] == task->pid || attach[i] == task->tid)
            return true;
    return false;
}

static void start_task(struct text *text, const struct task *task) {
    struct task_state *state = state_of(text, task);
    *state = (struct task_state){.stream = &text->shared, .abi = text->last_abi};
    if (text->destination.fd < 0)
        open_own_stream(text, state, task->tid);
    text->living++;

    if (task->creator || task->pid != text->attached.pid)
        announce_attached(text);
    if (task->creator) {
        if (!(text->options->quiet & QUIET_CHILD_ATTACH))
            notify(text, task->tid, "attached");
    } else if (was_attached(text, task) && !(text->options->quiet & QUIET_ATTACH)) {
        text->attached.pid = task->pid;
        text->attached.threads++;
    }
}

static void print_exit(struct text *text, const struct event *event) {
    const struct text_options *options = text->options;
    int status = event->task_end.status;
    bool hidden = WIFEXITED(status) ? options->quiet & QUIET_EXIT
                                    : options->hidden_signals &&
                                          number_set_has(options->hidden_signals, WTERMSIG(status));
    if (hidden || options->messages_only)
        return;
    struct buffer *out = begin_line(text, event->task, event->time, NO_ADDRESS);
    if (WIFEXITED(status)) {
        buffer_append_text(out, "+++ exited with ");
        text_append_padded(out, WEXITSTATUS(status), 0, ' ');
    } else {
        buffer_append_text(out, "+++ killed by ");
        append_signal(out, WTERMSIG(status));
    }
    buffer_append_text(out, WCOREDUMP(status) ? " (core dumped) +++" : " +++");
    stream_end_line(state_of(text, event->task)->stream);
}

static void print_succession(struct text *text, const struct event *event) {
    const struct task *successor = event->task_end.successor;
    struct task_state *thread = state_of(text, successor);
    struct task_state *leader = state_of(text, event->task);
    if (thread->stream->open_task == successor) {
        buffer_printf(&thread->stream->writer.buffer, " <pid changed to %d ...>", event->task->tid);
        stream_end_line(thread->stream);
    }
    if (!text->options->messages_only && !(text->options->quiet & QUIET_SUPERSEDED)) {
        buffer_printf(begin_line(text, event->task, event->time, NO_ADDRESS),
                      "+++ superseded by execve in pid %d +++", successor->tid);
        stream_end_line(leader->stream);
    }
    // The thread takes over the leader's file along with its id.
    struct task_state old = *thread;
    thread->stream = leader->stream;
    thread->file_name = leader->file_name;
    *leader = old;
}

static void end_task(struct text *text, const struct event *event) {
    struct text_stream *stream = state_of(text, event->task)->stream;
    if (stream->open_task == event->task)
        stream_interrupt(stream, " <unfinished ...>");
    // A task counts towards the choice of prefix on its own last line, unless it was replaced.
    if (event->task_end.reason == TASK_FINISHED)
        print_exit(text, event);
    text->living--;
    if (event->task_end.reason == TASK_SUPERSEDED)
        print_succession(text, event);
    if (event->task_end.reason == TASK_DETACHED && !(text->options->quiet & QUIET_ATTACH))
        notify(text, event->task->tid, "detached");
    forget_task(text, state_of(text, event->task));
}

// The sink

static void start_run(struct text *text, const struct run *run) {
    text->run = run;
    // Pipes and devices have nothing to empty, and answer EINVAL.
    int fd = text->destination.fd;
    if (text->destination.truncate && fd >= 0 && ftruncate(fd, 0) < 0 && errno != EINVAL)
        writer_fail(&text->shared.writer);
}

static void text_consume(struct sink *sink, const struct event *event) {
    struct text *text = CONTAINER_OF(sink, struct text, sink);
    if (event->kind != EVENT_TASK_START)
        announce_attached(text);
    switch (event->kind) {
    case EVENT_CALL_ENTRY:
    case EVENT_CALL: {
        struct task_state *state = state_of(text, event->task);
        if (text->options->messages_only)
            note_personality(text, state, event->call);
        else if (event->kind == EVENT_CALL)
            print_call(text, state, event);
        else
            print_entry(text, state, event->call);
        break;
    }
    case EVENT_SIGNAL:
    case EVENT_GROUP_STOP:
        if (!text->options->messages_only)
            print_signal(text, event);
        break;
    case EVENT_RUN_START:
        start_run(text, event->run);
        break;
    case EVENT_TASK_START:
        start_task(text, event->task);
        break;
    case EVENT_TASK_END:
        end_task(text, event);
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
    announce_attached(text);
    for (size_t i = 0; text->destination.fd < 0 && i < text->tasks.count; i++)
        if (text->tasks.items[i].stream)
            flush_own_stream(text, text->tasks.items[i].stream);
    return writer_flush(&text->shared.writer) && !text->failed;
}

static bool text_close(struct sink *sink) {
    struct text *text = CONTAINER_OF(sink, struct text, sink);
    for (size_t i = 0; i < text->tasks.count; i++)
        forget_task(text, &text->tasks.items[i]);
    bool succeeded = text_flush(sink);
    free(text->tasks.items);
    buffer_free(&text->shared.writer.buffer);
    buffer_free(&text->shared.held);
    stack_texts_free(&text->stacks);
    free(text);
    return succeeded;
}

struct sink *text_open(const struct text_options *options, struct text_destination destination) {
    struct text *text = NEW(struct text);
    *text = (struct text){
        .sink = {text_consume, text_flush, text_close},
        .options = options,
        .destination = destination,
        .styles = {options->style, options->style},
        .clock = {.format = options->clock, .precision = options->clock_precision},
        .shared.writer = {.fd = destination.fd, .name = destination.name},
    };
    text->styles[true].unabbreviated = true;
    return &text->sink;
}
