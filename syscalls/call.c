#include "syscalls/call.h"

#include "syscalls/decoder.h"

#include <fcntl.h>

struct descriptor_search {
    struct emitter emitter;
    descriptor_visitor *visit;
    void *context;
};

static void pass_descriptor(struct emitter *emitter, const struct value *value) {
    const struct descriptor_search *search =
        CONTAINER_OF(emitter, struct descriptor_search, emitter);
    int fd = (int)value->number;
    if (value->kind == VALUE_DESCRIPTOR &&
        (fd >= 0 || (fd == AT_FDCWD && (value->options & VALUE_IS_DIRECTORY))))
        search->visit(search->context, fd, value->options & VALUE_IS_CREATED);
}

// The present argument, which is a path; null if it was unreadable.
static const char *path_text(const struct arguments *arguments) {
    struct decoder decoder = {.call = arguments->call};
    struct bytes text =
        fetch_terminated(&decoder, arguments->value, 1, arguments->field->type->size);
    return text.size && text.data[text.size - 1] == '\0' ? text.data : nullptr;
}

size_t call_paths(const struct call *call, struct call_path paths[CALL_MAX_PATHS]) {
    struct arguments arguments;
    size_t count = 0;
    int directory = AT_FDCWD;
    for (arguments_start(&arguments, call); count < CALL_MAX_PATHS && arguments_next(&arguments);) {
        const struct type *type = arguments.field->type;
        if (type->options & VALUE_IS_DIRECTORY) {
            directory = (int)arguments.value;
        } else if (type->kind == TYPE_PATH) {
            const char *text = path_text(&arguments);
            if (text)
                paths[count++] = (struct call_path){text, directory};
            directory = AT_FDCWD;
        }
    }
    return count;
}

bool call_visit_descriptors(const struct call *call, enum phase phase, descriptor_visitor *visit,
                            void *context) {
    struct descriptor_search search = {{pass_descriptor}, visit, context};
    struct call seen = call_as_of(call, phase);
    struct decoder decoder = {
        .call = &seen, .options.unabbreviated = true, .emitter = &search.emitter};
    struct arguments arguments;
    bool after_directory = false, implies_cwd = false, has_late = false;
    for (arguments_start(&arguments, call); arguments_next(&arguments);) {
        const struct field *field = arguments.field;
        after_directory |= field->type->options & VALUE_IS_DIRECTORY;
        if (field->type->kind == TYPE_PATH) {
            const char *text =
                phase == PHASE_ENTRY && !after_directory ? path_text(&arguments) : nullptr;
            implies_cwd |= text && *text != '/';
            after_directory = false;
        }
        if (!field->type->holds_descriptors)
            continue;
        has_late |= field_is_late(field);
        if (field_is_late(field) == (phase == PHASE_EXIT))
            decode_argument(&decoder, &arguments);
    }
    const struct type *result = arguments.signature->result;
    bool returns_one = result && result->holds_descriptors;
    if (phase == PHASE_EXIT && returns_one && succeeded(&decoder))
        decode_scalar(&decoder, result, (uint64_t)call->result);
    if (implies_cwd)
        visit(context, AT_FDCWD, false);
    return has_late || returns_one;
}

const struct file *call_file(const struct call *call, enum phase phase, int fd) {
    const struct descriptor_list *list = &call->descriptors[phase];
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].fd == fd)
            return list->items[i].file;
    return nullptr;
}

// `into` holds an absolute path as "/a/b", where the root is empty, or a relative one as "a/b".
static void append_parts(struct buffer *into, const char *path, bool absolute) {
    for (size_t length = 0; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 0 || (length == 1 && path[0] == '.'))
            continue;
        const char *text = buffer_text(into);
        const char *slash = strrchr(text, '/');
        bool can_rise = absolute || (*text && strcmp(slash ? slash + 1 : text, "..") != 0);
        if (length == 2 && path[0] == '.' && path[1] == '.' && can_rise) {
            into->length = slash ? (size_t)(slash - text) : 0;
            continue;
        }
        if (absolute || into->length)
            buffer_append_char(into, '/');
        buffer_append(into, path, length);
    }
}

const char *call_absolute_path(const struct call *call, const struct call_path *path,
                               struct buffer *into) {
    bool absolute = path->text[0] == '/';
    const struct file *directory =
        absolute ? nullptr : call_file(call, PHASE_ENTRY, path->directory);
    into->length = 0;
    if (directory) {
        absolute = directory->path[0] == '/';
        append_parts(into, directory->path, absolute);
    }
    append_parts(into, path->text, absolute);
    if (into->length == 0)
        buffer_append_char(into, absolute ? '/' : '.');
    return buffer_text(into);
}

const struct call *call_as_raw(const struct call *call, struct raw_call *into) {
    *into = (struct raw_call){*call, {.name = call->syscall->name, .id = SYSCALL_UNKNOWN}};
    // No command has these bits, and an unknown command takes every argument.
    memset(into->call.args, 0xff, sizeof call->args);
    struct signature *signature = &into->description.signature;
    struct arguments arguments;
    for (arguments_start(&arguments, &into->call); arguments_next(&arguments);)
        signature->raw_count = MAX(signature->raw_count, arguments.next_register);
    into->call = *call;
    into->call.syscall = &into->description;
    return &into->call;
}

static uint8_t args_where(const struct syscall *syscall,
                          bool (*matches)(const struct field *field)) {
    struct call call = {.syscall = syscall};
    struct arguments arguments;
    arguments_start(&arguments, &call);
    const struct signature *common = arguments.signature;
    unsigned bits = 0;
    while (arguments_next(&arguments) && arguments.signature == common)
        bits |= (unsigned)matches(arguments.field) << arguments.index;
    return (uint8_t)bits;
}

static bool is_descriptor(const struct field *field) {
    return field->access == ACCESS_VALUE && field->type->holds_descriptors;
}

static bool is_path(const struct field *field) {
    return field->type->kind == TYPE_PATH;
}

uint8_t syscall_descriptor_args(const struct syscall *syscall) {
    return args_where(syscall, is_descriptor);
}

uint8_t syscall_path_args(const struct syscall *syscall) {
    return args_where(syscall, is_path);
}
