#include "summary/labels.h"

#include "base/alloc.h"
#include "summary/call_kinds.h"
#include "summary/caller.h"
#include "syscalls/call.h"
#include "syscalls/names.h"

#include <inttypes.h>
#include <stdlib.h>

struct syscall_facts {
    label name;
    bool known;
    bool has_path;
    int8_t descriptor_arg; // the first, or -1
};

static label label_of(struct labels *labels, const char *text) {
    return intern(&labels->texts, text, strlen(text)) + 1;
}

static struct buffer *empty_scratch(struct labels *labels) {
    labels->scratch.length = 0;
    return &labels->scratch;
}

static uint32_t add_party(struct labels *labels, const struct task *task, pid_t tid) {
    struct party party = {.pid = task->pid, .tid = tid};
    memcpy(party.name, task->name, sizeof party.name - 1);
    APPEND(labels->parties, labels->party_count, party);
    return labels->party_count - 1;
}

static uint32_t process_of(struct labels *labels, const struct task *task) {
    for (size_t slot = 0; slot < labels->by_slot.count; slot++) {
        struct task_parties other = labels->by_slot.items[slot];
        if (other.alive && labels->parties[other.process].pid == task->pid)
            return other.process;
    }
    return add_party(labels, task, 0);
}

static void rename_task(struct labels *labels, const struct task *task) {
    struct task_parties parties = parties_of(labels, task);
    memcpy(labels->parties[parties.thread].name, task->name, TASK_NAME_SIZE - 1);
    if (task->tid == task->pid)
        memcpy(labels->parties[parties.process].name, task->name, TASK_NAME_SIZE - 1);
}

void labels_follow(struct labels *labels, const struct event *event) {
    const struct task *task = event->task;
    if (event->kind == EVENT_RUN_START)
        labels->launches = event->run->command[0] != nullptr;
    if (event->kind == EVENT_TASK_START) {
        struct task_parties parties = {.process = process_of(labels, task), .alive = true};
        parties.thread = add_party(labels, task, task->tid);
        *DENSE_AT(labels->by_slot, task->slot) = parties;
    }
    if (event->kind == EVENT_TASK_START || event->kind == EVENT_TASK_RENAME)
        rename_task(labels, task);
    if (event->kind == EVENT_TASK_END)
        labels->by_slot.items[task->slot].alive = false;
}

const struct task_parties *creator_of(const struct labels *labels, const struct task *task) {
    for (size_t slot = 0; task->creator && slot < labels->by_slot.count; slot++) {
        const struct task_parties *other = &labels->by_slot.items[slot];
        if (!other->alive || slot == task->slot)
            continue;
        // A thread that has called exec goes on under its process's id.
        const struct party *thread = &labels->parties[other->thread];
        if (thread->tid == task->creator || thread->pid == task->creator)
            return other;
    }
    return nullptr;
}

void labels_free(struct labels *labels) {
    interner_free(&labels->texts);
    buffer_free(&labels->scratch);
    free(labels->parties);
    free(labels->by_slot.items);
    free(labels->by_file.items);
    free(labels->by_site.items);
    free(labels->by_errno.items);
    free(labels->by_syscall.items);
}

static struct syscall_facts facts_of(struct labels *labels, const struct syscall *syscall) {
    struct syscall_facts *facts = DENSE_AT(labels->by_syscall, (size_t)syscall->id);
    if (UNLIKELY(!facts->known))
        *facts = (struct syscall_facts){
            .name = syscall->name ? label_of(labels, syscall->name) : NO_LABEL,
            .known = true,
            .has_path = syscall_path_args(syscall) != 0,
            .descriptor_arg = (int8_t)(__builtin_ffs(syscall_descriptor_args(syscall)) - 1),
        };
    return *facts;
}

label label_syscall(struct labels *labels, const struct call *call) {
    if (LIKELY(call->syscall->name))
        return facts_of(labels, call->syscall).name;
    if (!labels->unknown_syscall || labels->unknown_number != call->number) {
        buffer_printf(empty_scratch(labels), "syscall_%#" PRIx64, call->number);
        labels->unknown_number = call->number;
        labels->unknown_syscall = label_of(labels, buffer_text(&labels->scratch));
    }
    return labels->unknown_syscall;
}

label label_errno(struct labels *labels, const struct call *call) {
    int number = call_errno(call);
    if (!number)
        return NO_LABEL;
    label *known = DENSE_AT(labels->by_errno, (size_t)number);
    if (UNLIKELY(!*known)) {
        buffer_printf(empty_scratch(labels), "errno %d", number);
        const char *name = errno_name(number);
        *known = label_of(labels, name ? name : buffer_text(&labels->scratch));
    }
    return *known;
}

static void append_frames(struct buffer *out, const struct stack *stack) {
    for (uint32_t depth = 0; depth < stack->depth; depth++) {
        const struct location *location = stack->locations[depth];
        for (uint32_t i = 0; i < location->frame_count; i++) {
            const struct source_frame *frame = &location->frames[i];
            if (out->length)
                buffer_append_char(out, '\n');
            size_t start = out->length;
            if (frame->function && frame->file)
                buffer_printf(out, "%s at ", frame->function);
            caller_append_line(out, (struct caller){location, frame, false});
            for (char *at = buffer_text(out) + start; (at = strchr(at, '\n'));)
                *at = ' ';
        }
    }
}

static NEVER_INLINE label describe_site(struct labels *labels, const struct stack *stack,
                                        enum site_form form) {
    struct buffer *text = empty_scratch(labels);
    struct caller caller = stack_caller(stack);
    if (form == SITE_FUNCTION)
        caller_append_function(text, caller);
    else if (form == SITE_LINE)
        caller_append_line(text, caller);
    else if (form == SITE_STACK)
        append_frames(text, stack);
    else
        buffer_append_text(text, caller.location->object ? caller.location->object : "[anonymous]");
    return label_of(labels, buffer_text(text));
}

label label_site(struct labels *labels, const struct stack *stack, enum site_form form) {
    if (!stack || !stack->depth)
        return NO_LABEL;
    size_t index = (size_t)stack->id * SITE_FORM_COUNT + form;
    label *known = DENSE_AT(labels->by_site, index);
    if (UNLIKELY(!*known))
        *known = describe_site(labels, stack, form);
    return *known;
}

label label_call_site(struct labels *labels, const struct call *call, enum site_form form) {
    if (UNLIKELY(call->syscall->id == SYSCALL_execve) && labels->launches && !call->task->creator) {
        if (!labels->launch_time)
            labels->launch_time = call->start;
        if (call->stack && call->start == labels->launch_time)
            return label_of(labels, "[launch]");
    }
    return label_site(labels, call->stack, form);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static NEVER_INLINE struct subject describe_file(struct labels *labels, const struct file *file) {
    bool is_socket = file->kind == FILE_SOCKET;
    const char *name = is_socket && file->endpoint ? file->endpoint : file->path;
    return (struct subject){
        .file = label_of(labels, name),
        .kind = file->kind,
        .is_terminal = file->kind == FILE_CHARACTER_DEVICE &&
                       (starts_with(name, "/dev/pt") || starts_with(name, "/dev/tty")),
        .is_stream_socket =
            is_socket && (starts_with(name, "TCP") || starts_with(name, "UNIX-STREAM")),
    };
}

static struct subject file_subject(struct labels *labels, const struct file *file) {
    if (!file)
        return (struct subject){};
    struct subject *known = DENSE_AT(labels->by_file, file->id);
    if (UNLIKELY(!known->file))
        *known = describe_file(labels, file);
    return *known;
}

static const struct file *file_in_argument(const struct call *call, unsigned index) {
    return call_file(call, PHASE_ENTRY, (int)call->args[index]);
}

static const struct file *file_made(const struct call *call) {
    const struct descriptor_list *list = &call->descriptors[PHASE_EXIT];
    return list->count && call->outcome == CALL_RETURNED ? list->items[0].file : nullptr;
}

// False if the path is empty or unreadable, as when a descriptor stands in for it.
static bool path_subject(struct labels *labels, const struct call *call, struct subject *subject) {
    enum syscall_id id = call->syscall->id;
    // The file's real path, under which its reads and writes will come.
    if (call_opens(call) && file_made(call)) {
        *subject = file_subject(labels, file_made(call));
        subject->by_path = true;
        return true;
    }
    struct call_path paths[CALL_MAX_PATHS];
    size_t count = call_paths(call, paths);
    if (!count || !paths[0].text[0])
        return false;
    // A link's contents are not a file that the call touches.
    size_t chosen = id == SYSCALL_symlink || id == SYSCALL_symlinkat ? count - 1 : 0;
    label file = label_of(labels, call_absolute_path(call, &paths[chosen], &labels->scratch));
    *subject = (struct subject){.file = file, .kind = FILE_REGULAR, .by_path = true};
    return true;
}

struct subject label_subject(struct labels *labels, const struct call *call) {
    const struct transfer *transfer = &call->syscall->transfer;
    struct subject subject;
    if (transfer->shape != TRANSFER_NONE) {
        unsigned main_arg = transfer->writes ? transfer->target_arg : transfer->source_arg;
        subject = file_subject(labels, file_in_argument(call, main_arg));
        if (transfer->shape == TRANSFER_DIRECT)
            subject.source =
                file_subject(labels, file_in_argument(call, transfer->source_arg)).file;
        return subject;
    }
    struct syscall_facts facts = facts_of(labels, call->syscall);
    if (facts.has_path && path_subject(labels, call, &subject))
        return subject;
    if (call_maps_anonymously(call))
        return (struct subject){};
    // A socket has its peer only once connect has returned.
    bool afterwards = facts.descriptor_arg < 0 || call->syscall->id == SYSCALL_connect;
    if (afterwards && file_made(call) && !call_polls(call))
        return file_subject(labels, file_made(call));
    return file_subject(
        labels, facts.descriptor_arg < 0 ? nullptr : file_in_argument(call, facts.descriptor_arg));
}
