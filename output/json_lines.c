// One line of JSON for each call, signal and exit. docs/json.md is the schema.
#include "output/json_stack.h"
#include "output/text_sink.h"
#include "syscalls/arch/abi_names.h"
#include "syscalls/arguments.h"
#include "syscalls/call.h"
#include "syscalls/names.h"

#include <sys/sysmacros.h>
#include <sys/wait.h>

static inline void write_ids(struct json_writer *json, struct task_state *state,
                             const struct task *task) {
    if (recall_ids(json->out, state, task))
        return;
    size_t start = json->out->length;
    json_signed(json, "pid", task->pid);
    json_signed(json, "tid", task->tid);
    remember_ids(json->out, start, state, task);
}

#define OPENER(type) "{\"type\":\"" type "\""

static ALWAYS_INLINE struct json_writer *begin_record(struct text *text, struct text_stream *stream,
                                                      const char *opener, const struct task *task) {
    struct json_writer *json = &text->json.json;
    writer_flush_if_full(&stream->writer);
    json->out = &stream->writer.buffer;
    json_raw(json, nullptr, opener, strlen(opener));
    write_ids(json, state_of(text, task), task);
    if (text->options->style.identities & IDENTIFY_NAMES)
        json_bytes(json, "comm", task->name, strnlen(task->name, sizeof task->name));
    return json;
}

static void write_start(const struct text *text, struct json_writer *json, uint64_t time) {
    json_seconds(json, "start", time + (uint64_t)text->run->realtime_offset);
}

static void write_stack(struct text *text, const struct stack *whole) {
    const struct stack shown = shown_part(text, whole), *stack = &shown;
    struct buffer *known = DENSE_AT(text->stacks.by_id, stack->id);
    if (!known->length)
        json_stack(&(struct json_writer){.out = known}, nullptr, stack);
    json_raw(&text->json.json, "stack", known->data, known->length);
    if (stack->truncated)
        buffer_append_text(&text->json.truncated, ",\"stack\"");
}

static void write_identities(struct json_writer *json, const struct identities *identities,
                             unsigned details) {
    if (identities->count && (details & (IDENTIFY_NAMES | IDENTIFY_OUTER_PIDS))) {
        json_open_array(json, "pids");
        for (size_t i = 0; i < identities->count; i++) {
            const struct identity *identity = &identities->pids[i];
            json_open_object(json, nullptr);
            json_signed(json, "pid", identity->pid);
            json_signed(json, "outer_pid", identity->outer ? identity->outer : identity->pid);
            json_bytes(json, "comm", identity->name, strnlen(identity->name, TASK_NAME_SIZE));
            json_close_object(json);
        }
        json_close_array(json);
    }
    bool opened = false;
    for (size_t kind = 0; (details & IDENTIFY_NAMESPACES) && kind < NAMESPACE_KINDS; kind++) {
        if (!identities->namespaces[kind])
            continue;
        if (!opened)
            json_open_object(json, "namespaces");
        opened = true;
        json_unsigned(json, namespace_name(kind), identities->namespaces[kind]);
    }
    if (opened)
        json_close_object(json);
}

static void end_record(struct text *text, const struct stack *stack,
                       const struct identities *identities) {
    if (UNLIKELY(identities))
        write_identities(&text->json.json, identities, text->options->style.identities);
    if (stack && text->options->stacks)
        write_stack(text, stack);
    json_values_list_truncated(&text->json);
    json_close_object(&text->json.json);
    json_end_line(&text->json.json);
}

// The name if there is one, and otherwise the number.
static inline void write_name(struct json_writer *json, const char *key, const char *name,
                              int number) {
    if (name)
        json_text(json, key, name);
    else
        json_signed(json, key, number);
}

static void write_result(struct json_values *values, const struct call *call,
                         struct decode_options options) {
    struct json_writer *json = &values->json;
    int error = call_errno(call);
    if (call->outcome != CALL_RETURNED) {
        json_none(json, "result");
        json_none(json, "errno");
        json_text(json, "outcome", call->outcome == CALL_DETACHED ? "detached" : "unfinished");
    } else if (error) {
        json_signed(json, "result", -1);
        write_name(json, "errno", errno_name(error), error);
    } else {
        json_signed(json, "result", call->abi == ABI_32 ? (uint32_t)call->result : call->result);
        json_none(json, "errno");
        if (result_is_plain(call))
            return;
        json_values_start(values, VALUE_END);
        decode_result(call, options, &values->emitter);
    }
}

static void write_tampering(struct json_writer *json, unsigned tampering) {
    static const char *const names[] = {"result", "memory", "delay", "length"};
    json_bool(json, "injected", true);
    json_open_array(json, "tampered");
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (tampering >> bit & 1)
            json_text(json, nullptr, names[bit]);
    json_close_array(json);
}

static void write_descriptor(struct json_writer *json, const struct descriptor *descriptor,
                             unsigned details) {
    static const char *const kinds[] = {
        [FILE_OTHER] = "other",         [FILE_REGULAR] = "file",
        [FILE_DIRECTORY] = "directory", [FILE_CHARACTER_DEVICE] = "char",
        [FILE_BLOCK_DEVICE] = "block",  [FILE_PIPE] = "pipe",
        [FILE_SOCKET] = "socket"};
    const struct file *file = descriptor->file;
    json_signed(json, "fd", descriptor->fd);
    json_text(json, "path", file->path);
    json_text(json, "kind", kinds[file->kind]);
    if (file->deleted)
        json_bool(json, "deleted", true);
    if (file->endpoint && (details & SHOW_ENDPOINTS))
        json_text(json, "endpoint", file->endpoint);
    if ((details & SHOW_DEVICE) &&
        (file->kind == FILE_CHARACTER_DEVICE || file->kind == FILE_BLOCK_DEVICE)) {
        json_unsigned(json, "major", major(file->device));
        json_unsigned(json, "minor", minor(file->device));
    }
}

static void write_descriptors(struct json_writer *json, const struct call *call, unsigned details) {
    if (!call->descriptors[PHASE_ENTRY].count && !call->descriptors[PHASE_EXIT].count)
        return;
    json_open_array(json, "descriptors");
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        for (size_t i = 0; i < call->descriptors[phase].count; i++) {
            const struct descriptor *descriptor = &call->descriptors[phase].items[i];
            bool late = phase == PHASE_EXIT;
            if (!descriptor->file ||
                (late && call_file(call, PHASE_ENTRY, descriptor->fd) == descriptor->file))
                continue;
            json_open_object(json, nullptr);
            write_descriptor(json, descriptor, details);
            if (late)
                json_bool(json, "returned", true);
            json_close_object(json);
        }
    }
    json_close_array(json);
}

static void write_call_name(struct json_writer *json, const struct call *call) {
    json_raw(json, "name", "\"", 1);
    text_append_name(json->out, call);
    buffer_append_char(json->out, '"');
    if (call->abi != ABI_64)
        json_text(json, "abi", abi_short_name(call->abi));
    if (call->resumes)
        json_text(json, "resumes", call->resumes->name);
}

void json_print_call(struct text *text, struct text_stream *stream, const struct call *call) {
    const struct text_options *options = text->options;
    struct json_values *values = &text->json;
    struct json_writer *json = begin_record(text, stream, OPENER("syscall"), call->task);
    write_call_name(json, call);
    if (options->numbers)
        json_unsigned(json, "number", call->number);
    if (options->addresses)
        json_address(json, "address", call->address);

    struct decode_options decoding = style_for(text, call)->decoding;
    struct raw_call raw;
    const struct call *shown = UNLIKELY(is_raw(text, call)) ? call_as_raw(call, &raw) : call;
    json_open_object(json, "args");
    json_values_start(values, VALUE_STRUCT);
    decode_all_arguments(shown, decoding, &values->emitter);
    json_close_object(json);
    write_result(values, shown, decoding);
    write_start(text, json, call->start);
    json_seconds(json, "duration", call->duration);
    if (UNLIKELY(call->tampering))
        write_tampering(json, call->tampering);
    if (options->style.descriptors)
        write_descriptors(json, call, options->style.descriptors);
    end_record(text, call->stack, call->identities);
}

void json_print_signal(struct text *text, struct text_stream *stream, const struct event *event) {
    const char *opener = event->kind == EVENT_SIGNAL ? OPENER("signal") : OPENER("stop");
    struct json_writer *json = begin_record(text, stream, opener, event->task);
    write_name(json, "name", signal_name(event->signal.number), event->signal.number);
    json_signed(json, "number", event->signal.number);
    if (text->options->addresses)
        json_address(json, "address", event->signal.address);
    if (event->signal.info) {
        json_key(json, "info");
        json_values_start(&text->json, VALUE_ARRAY);
        decode_siginfo(event->signal.info, &text->json.emitter);
    }
    write_start(text, json, event->time);
    end_record(text, event->signal.stack, event->signal.identities);
}

void json_print_end(struct text *text, struct text_stream *stream, const struct event *event) {
    struct json_writer *json = begin_record(text, stream, OPENER("exit"), event->task);
    int status = event->task_end.status;
    if (event->task_end.reason == TASK_SUPERSEDED) {
        json_signed(json, "superseded_by", event->task_end.successor->tid);
    } else if (WIFEXITED(status)) {
        json_signed(json, "status", WEXITSTATUS(status));
    } else {
        write_name(json, "signal", signal_name(WTERMSIG(status)), WTERMSIG(status));
        json_bool(json, "core_dumped", WCOREDUMP(status));
    }
    write_start(text, json, event->time);
    end_record(text, nullptr, nullptr);
}
