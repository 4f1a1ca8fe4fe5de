#include "inject/family.h"

#include "base/parse.h"
#include "syscalls/call.h"

const struct keyword family_keywords[] = {{"@read", FAMILY_READ},     {"@write", FAMILY_WRITE},
                                          {"@open", FAMILY_OPEN},     {"@sync", FAMILY_SYNC},
                                          {"@memory", FAMILY_MEMORY}, {}};

enum family family_of(const struct syscall *syscall) {
    switch (syscall->id) {
    case SYSCALL_recvmmsg:
    case SYSCALL_recvmmsg_time64:
        return FAMILY_READ;
    case SYSCALL_sendmmsg:
        return FAMILY_WRITE;
    case SYSCALL_open:
    case SYSCALL_openat:
    case SYSCALL_openat2:
    case SYSCALL_creat:
    case SYSCALL_open_by_handle_at:
        return FAMILY_OPEN;
    case SYSCALL_fsync:
    case SYSCALL_fdatasync:
    case SYSCALL_syncfs:
    case SYSCALL_sync_file_range:
    case SYSCALL_msync:
        return FAMILY_SYNC;
    case SYSCALL_brk:
    case SYSCALL_mmap:
    case SYSCALL_mmap2:
    case SYSCALL_mremap:
        return FAMILY_MEMORY;
    default:
        if (syscall->transfer.writes)
            return FAMILY_WRITE;
        return syscall->transfer.reads ? FAMILY_READ : FAMILY_NONE;
    }
}

bool family_has(enum family family, const struct syscall *syscall) {
    return family == family_of(syscall) || (family == FAMILY_READ && syscall->transfer.reads);
}

struct expansion {
    struct buffer names;
    unsigned seen; // a bit for each family
};

static bool expand(void *context, const char *item, struct error *error) {
    struct expansion *expansion = context;
    unsigned family;
    if (*item != '@') {
        buffer_printf(&expansion->names, "%s,", item);
        return true;
    }
    if (!parse_keyword(item, family_keywords, &family, error))
        return false;
    expansion->seen |= 1U << family;
    for (enum syscall_id id = 0; id < SYSCALL_UNKNOWN; id++)
        if (family_has(family, syscall_by_id(id)))
            buffer_printf(&expansion->names, "%s,", syscall_by_id(id)->name);
    return true;
}

bool family_set_parse(struct syscall_set *set, enum family *side, const char *text,
                      struct error *error) {
    *side = FAMILY_NONE;
    if (!strchr(text, '@'))
        return syscall_set_parse(set, text, error);
    size_t negations = strspn(text, "!");
    struct expansion expansion = {};
    buffer_append(&expansion.names, text, negations);
    bool parsed = parse_list(text + negations, ",", expand, &expansion, error);
    if (parsed) {
        expansion.names.length--;
        parsed = syscall_set_parse(set, buffer_text(&expansion.names), error);
    }
    buffer_free(&expansion.names);
    bool reads = expansion.seen & 1U << FAMILY_READ;
    bool writes = expansion.seen & 1U << FAMILY_WRITE;
    if (!negations && reads != writes)
        *side = reads ? FAMILY_READ : FAMILY_WRITE;
    return parsed;
}

int subject_descriptor(const struct call *call, enum family side) {
    const struct transfer *transfer = &call->syscall->transfer;
    if (transfer->reads && (side == FAMILY_READ || !transfer->writes))
        return (int)call->args[transfer->source_arg];
    if (transfer->writes)
        return (int)call->args[transfer->target_arg];
    bool first = syscall_descriptor_args(call->syscall) & 1U && !syscall_path_args(call->syscall);
    return first ? (int)call->args[0] : -1;
}

const char *subject_path(const struct call *call, enum family side, struct buffer *scratch) {
    int fd = subject_descriptor(call, side);
    if (fd >= 0) {
        const struct file *file = call_file(call, PHASE_ENTRY, fd);
        return file ? file->path : nullptr;
    }
    struct call_path paths[CALL_MAX_PATHS];
    size_t count = call_paths(call, paths);
    return count ? call_absolute_path(call, &paths[count - 1], scratch) : nullptr;
}
