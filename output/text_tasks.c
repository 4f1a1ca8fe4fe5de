// What the trace says about tasks: their arrival, signals and end.
#include "base/alloc.h"
#include "output/text_sink.h"
#include "syscalls/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Goes to standard error, in order with the trace if that goes there too.
static void say(struct text *text, const char *message) {
    struct text_stream *stream = &text->shared;
    if (stream->writer.fd == STDERR_FILENO)
        buffer_printf(stream->open_task ? &stream->held : &stream->writer.buffer, "%s: %s\n",
                      program_invocation_short_name, message);
    else
        diag("%s", message);
}

static void notify(struct text *text, pid_t tid, const char *what) {
    AUTO_FREE char *message = xasprintf("Process %d %s", tid, what);
    say(text, message);
}

void text_announce_limit(struct text *text) {
    if (!(text->options->quiet & QUIET_ATTACH))
        say(text, "System call limit has been reached, detaching tracees");
}

void text_announce_attached(struct text *text) {
    size_t threads = text->attached.threads;
    if (LIKELY(!threads))
        return;
    AUTO_FREE char *several = xasprintf("attached with %zu threads", threads);
    notify(text, text->attached.pid, threads > 1 ? several : "attached");
    text->attached.threads = 0;
}

static void append_signal(struct buffer *out, int number) {
    const char *name = signal_name(number);
    if (name)
        buffer_append_text(out, name);
    else
        text_append_number(out, RADIX_UNSIGNED, (uint64_t)number);
}

void text_print_signal(struct text *text, const struct event *event) {
    struct buffer *out = text_begin_line(text, event->task, event->time, event->signal.address);
    buffer_append_text(out, event->kind == EVENT_GROUP_STOP ? "--- stopped by " : "--- ");
    append_signal(out, event->signal.number);
    if (event->signal.info) {
        buffer_append_char(out, ' ');
        size_t start = out->length;
        text_append_siginfo(out, event->signal.info, event->signal.identities,
                            &text->options->style);
        if (text->options->colour)
            paint_values(out, start, &text->options->palette, false);
    }
    buffer_append_text(out, " ---");
    text_end_line(text, state_of(text, event->task)->stream, event->signal.stack);
}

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
void text_flush_own_stream(struct text *text, struct text_stream *stream) {
    stream->writer.failed |= text->failed;
    text->failed = !writer_flush(&stream->writer);
}

void text_forget_task(struct text *text, struct task_state *state) {
    if (state->file_name) {
        struct text_stream *stream = state->stream;
        stream_interrupt(stream, " <detached ...>");
        text_flush_own_stream(text, stream);
        text->failed = !writer_close(&stream->writer);
        free(stream);
        free(state->file_name);
    }
    *state = (struct task_state){};
}

// As opposed to the command, which has no creator either.
static bool was_attached(const struct text *text, const struct task *task) {
    const pid_t *attach = text->options->attach;
    for (size_t i = 0; attach && i < text->run->attach_count; i++)
        if (attach[i] == task->pid || attach[i] == task->tid)
            return true;
    return false;
}

void text_start_task(struct text *text, const struct task *task) {
    struct task_state *state = state_of(text, task);
    *state = (struct task_state){.stream = &text->shared, .abi = text->last_abi};
    if (text->destination.fd < 0)
        open_own_stream(text, state, task->tid);
    text->living++;

    if (task->creator || task->pid != text->attached.pid)
        text_announce_attached(text);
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
    if (options->json) {
        json_print_end(text, state_of(text, event->task)->stream, event);
        return;
    }
    struct buffer *out = text_begin_line(text, event->task, event->time, NO_ADDRESS);
    if (WIFEXITED(status)) {
        buffer_append_text(out, "+++ exited with ");
        text_append_number(out, RADIX_UNSIGNED, WEXITSTATUS(status));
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
    bool shown = !text->options->messages_only && !(text->options->quiet & QUIET_SUPERSEDED);
    if (shown && text->options->json) {
        json_print_end(text, leader->stream, event);
    } else if (shown) {
        buffer_printf(text_begin_line(text, event->task, event->time, NO_ADDRESS),
                      "+++ superseded by execve in pid %d +++", successor->tid);
        stream_end_line(leader->stream);
    }
    // The thread takes over the leader's file along with its id.
    struct task_state old = *thread;
    thread->stream = leader->stream;
    thread->file_name = leader->file_name;
    *leader = old;
}

void text_end_task(struct text *text, const struct event *event) {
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
    text_forget_task(text, state_of(text, event->task));
}
