// Chrome's trace events, written as they come: a slice for each call, on its thread's track.
#include "base/alloc.h"
#include "output/json_writer.h"
#include "summary/report/export/escape.h"
#include "summary/report/export/exporter.h"
#include "syscalls/names.h"

#include <sys/wait.h>

struct perfetto {
    struct json_writer json;
    struct buffer scratch;
};

static void write_microseconds(struct json_writer *json, const char *key, uint64_t nanoseconds) {
    char *at = put_decimal(json_place(json, key, JSON_NUMBER_ROOM), nanoseconds / NS_PER_US);
    *at++ = '.';
    json_commit(json, put_padded_decimal(at, nanoseconds % NS_PER_US, 3));
}

static struct json_writer *open_event(struct exporter *exporter, const struct task *task,
                                      const char *phase, const char *name) {
    struct json_writer *json = &((struct perfetto *)exporter->state)->json;
    json_raw(json, nullptr, "\n{", 2);
    json->after_value = false;
    json_label(json, "ph", phase);
    json_label(json, "name", name);
    json_signed(json, "pid", task->pid);
    json_signed(json, "tid", task->tid);
    return json;
}

static void close_with_arguments(struct json_writer *json) {
    json_close_object(json);
    json_close_object(json);
}

static void write_name(struct exporter *exporter, const struct task *task, const char *kind) {
    struct json_writer *json = open_event(exporter, task, "M", kind);
    json_open_object(json, "args");
    json_label(json, "name", task->name);
    close_with_arguments(json);
}

static void write_instant(struct exporter *exporter, const struct event *event, const char *name) {
    struct json_writer *json = open_event(exporter, event->task, "i", name);
    json_label(json, "cat", event->kind == EVENT_TASK_END ? "exit" : "signal");
    json_label(json, "s", "t");
    write_microseconds(json, "ts", exporter_elapsed(exporter, event->time));
    json_close_object(json);
}

static void write_signal(struct exporter *exporter, const struct event *event, const char *prefix,
                         int number) {
    const char *known = signal_name(number);
    AUTO_FREE char *name =
        known ? xasprintf("%s%s", prefix, known) : xasprintf("%ssignal %d", prefix, number);
    write_instant(exporter, event, name);
}

static void write_exit(struct exporter *exporter, const struct event *event) {
    int status = event->task_end.status;
    AUTO_FREE char *name = xasprintf("exited with %d", WEXITSTATUS(status));
    if (WIFEXITED(status))
        write_instant(exporter, event, name);
    else
        write_signal(exporter, event, "killed by ", WTERMSIG(status));
}

static void write_label(struct exporter *exporter, struct json_writer *json, const char *key,
                        label id) {
    if (id)
        json_label(json, key, label_text(&exporter->labels, id));
}

static void write_call(struct exporter *exporter, const struct call *call) {
    struct labels *labels = &exporter->labels;
    struct buffer *text = &((struct perfetto *)exporter->state)->scratch;
    const struct text_style *style = &exporter->options.style;
    text->length = 0;
    text_append_entry(text, call, style);
    text_append_exit(text, call, style);
    buffer_append_text(text, " = ");
    text_append_result(text, call, style);

    struct json_writer *json =
        open_event(exporter, call->task, "X", label_text(labels, label_syscall(labels, call)));
    json_label(json, "cat", "syscall");
    write_microseconds(json, "ts", exporter_elapsed(exporter, call->start));
    write_microseconds(json, "dur", counted_time(&exporter->counting, call));
    json_open_object(json, "args");
    json_label(json, "call", buffer_text(text));
    write_label(exporter, json, "file", label_subject(labels, call).file);
    write_label(exporter, json, "error", label_errno(labels, call));
    write_label(exporter, json, "line", label_call_site(labels, call, SITE_LINE));
    if (call_moved_bytes(call))
        json_unsigned(json, "bytes", call_bytes(call));
    close_with_arguments(json);
}

static void write_start(struct exporter *exporter) {
    struct json_writer *json = &((struct perfetto *)exporter->state)->json;
    AUTO_FREE char *command = command_text(exporter->run->command);
    json->out = &exporter->writer.buffer;
    json_open_object(json, nullptr);
    json_label(json, "displayTimeUnit", "ns");
    json_open_object(json, "otherData");
    json_label(json, "command", command);
    json_close_object(json);
    json_open_array(json, "traceEvents");
}

static void perfetto_consume(struct exporter *exporter, const struct event *event, bool counted) {
    if (counted) {
        write_call(exporter, event->call);
    } else if (event->kind == EVENT_RUN_START) {
        write_start(exporter);
    } else if (event->kind == EVENT_TASK_START || event->kind == EVENT_TASK_RENAME) {
        write_name(exporter, event->task, "thread_name");
        if (event->task->tid == event->task->pid)
            write_name(exporter, event->task, "process_name");
    } else if (event->kind == EVENT_SIGNAL || event->kind == EVENT_GROUP_STOP) {
        write_signal(exporter, event, event->kind == EVENT_SIGNAL ? "" : "stopped by ",
                     event->signal.number);
    } else if (event->kind == EVENT_TASK_END && event->task_end.reason == TASK_FINISHED) {
        write_exit(exporter, event);
    }
}

static void perfetto_finish(struct exporter *exporter, const struct event *) {
    struct json_writer *json = &((struct perfetto *)exporter->state)->json;
    json_close_array(json);
    json_close_object(json);
    json_end_line(json);
}

static void perfetto_release(void *state) {
    buffer_free(&((struct perfetto *)state)->scratch);
}

const struct format perfetto_format = {
    .needs = {.memory = true, .files = true, .endpoints = true},
    .state_size = sizeof(struct perfetto),
    .consume = perfetto_consume,
    .finish = perfetto_finish,
    .release = perfetto_release,
};
