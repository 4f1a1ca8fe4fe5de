#include "inject/selectors.h"

#include "base/alloc.h"
#include "base/parse.h"
#include "inject/hash.h"
#include "syscalls/call.h"
#include "syscalls/decode.h"

#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

static void add_path_under(struct targets *paths, const char *directory, const char *pattern) {
    AUTO_BUFFER struct buffer whole = {};
    for (const char *at = strcmp(directory, "/") == 0 ? "" : directory; *at; at++)
        buffer_printf(&whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    buffer_printf(&whole, "/%s", pattern);
    targets_add_glob(paths, buffer_text(&whole));
}

void selectors_add_path(struct selectors *selectors, const char *pattern) {
    size_t rise = 0;
    while (strncmp(pattern + rise, "./", 2) == 0 || strncmp(pattern + rise, "../", 3) == 0)
        rise += strcspn(pattern + rise, "/") + 1;
    if (!rise)
        targets_add_glob(&selectors->paths, pattern);
    AUTO_FREE char *start = xstrndup(pattern, rise);
    AUTO_FREE char *anchor = rise ? realpath(start, nullptr) : nullptr;
    if (anchor)
        add_path_under(&selectors->paths, anchor, pattern + rise);

    // A descriptor is known by its file's real path, and the file need not exist yet.
    AUTO_FREE char *real = realpath(pattern, nullptr);
    if (real)
        targets_add_path(&selectors->paths, real);
    AUTO_FREE char *copy = xstrdup(pattern);
    AUTO_FREE char *directory = realpath(dirname(copy), nullptr);
    const char *slash = strrchr(pattern, '/');
    if (directory)
        add_path_under(&selectors->paths, directory, slash ? slash + 1 : pattern);
    if (!targets_restrict(&selectors->paths))
        targets_add_path(&selectors->paths, pattern);
}

void selectors_set_caller(struct selectors *selectors, const char *text) {
    const char *colon = strrchr(text, ':');
    uint64_t line;
    struct error ignored;
    bool has_line = colon && parse_number(colon + 1, 1, UINT32_MAX, &line, &ignored);
    selectors->caller = has_line ? xstrndup(text, (size_t)(colon - text)) : xstrdup(text);
    selectors->caller_line = has_line ? (uint32_t)line : 0;
}

void selectors_free(struct selectors *selectors) {
    targets_free(&selectors->paths);
    targets_free(&selectors->descriptors);
    free(selectors->comm);
    free(selectors->caller);
    for (size_t i = 0; i < selectors->flag_count; i++)
        free(selectors->flags[i]);
    free((void *)selectors->flags);
    *selectors = (struct selectors){};
}

uint64_t stack_site(const struct stack *stack) {
    uint64_t hash = 0;
    for (uint32_t i = 0; stack && i < stack->depth; i++) {
        const struct location *location = stack->locations[i];
        if (!location->object) // generated code has no lasting address
            break;
        const char *slash = strrchr(location->object, '/');
        const char *name = slash ? slash + 1 : location->object;
        hash = hash_pair(hash_bytes(hash, name, strlen(name)), location->offset);
    }
    return hash >> (64 - 4 * SITE_DIGITS) | 1;
}

// Whether the pattern matches the name, or what follows one of its separators.
static bool matches_tail(const char *pattern, const char *name, const char *separator) {
    while (name && fnmatch(pattern, name, 0) != 0) {
        name = strstr(name, separator);
        name = name ? name + strlen(separator) : nullptr;
    }
    return name;
}

static bool is_caller(const struct selectors *selectors, const struct location *location,
                      const struct source_frame *frame) {
    const char *caller = selectors->caller;
    const char *file = strncmp(caller, "./", 2) == 0 ? caller + 2 : caller;
    if (selectors->caller_line)
        return frame->line == selectors->caller_line && matches_tail(file, frame->file, "/");
    if (matches_tail(file, frame->file, "/") || matches_tail(file, location->object, "/") ||
        matches_tail(caller, frame->function, "::"))
        return true;
    if (!frame->function)
        return false;
    // Without C++'s parameters, and without the ".part.0" of a compiler's clone.
    AUTO_FREE char *bare = xstrndup(frame->function, strcspn(frame->function, "(."));
    return matches_tail(caller, bare, "::");
}

static bool has_caller(const struct selectors *selectors, const struct stack *stack) {
    for (uint32_t i = 0; i < stack->depth; i++) {
        const struct location *location = stack->locations[i];
        for (uint32_t frame = 0; frame < location->frame_count; frame++)
            if (is_caller(selectors, location, &location->frames[frame]))
                return true;
    }
    return false;
}

static bool accepts_stack(struct selector_matcher *matcher, const struct stack *stack) {
    enum { UNKNOWN, ACCEPTED, REFUSED };
    const struct selectors *selectors = matcher->selectors;
    if (!stack)
        return !selectors->caller && selectors->site == stack_site(nullptr);
    uint8_t *verdict = DENSE_AT(matcher->stack_verdicts, stack->id);
    if (*verdict == UNKNOWN) {
        bool accepted = (!selectors->site || selectors->site == stack_site(stack)) &&
                        (!selectors->caller || has_caller(selectors, stack));
        *verdict = accepted ? ACCEPTED : REFUSED;
    }
    return *verdict == ACCEPTED;
}

struct flag_search {
    struct emitter emitter;
    const char *wanted;
    bool found;
};

static void try_name(struct flag_search *search, const char *name, size_t length) {
    search->found |=
        strlen(search->wanted) == length && strncasecmp(name, search->wanted, length) == 0;
}

static void try_value(struct emitter *emitter, const struct value *value) {
    struct flag_search *search = CONTAINER_OF(emitter, struct flag_search, emitter);
    if (value->kind == VALUE_CONSTANT)
        try_name(search, value->text, value->length);
    if (value->kind != VALUE_FLAGS)
        return;
    struct flag_split split;
    flags_split(value->flags, value->number, &split);
    for (size_t i = 0; i < split.count; i++)
        try_name(search, split.names[i]->name, split.names[i]->name_length);
}

static bool has_flags(const struct selectors *selectors, const struct call *call) {
    for (size_t i = 0; i < selectors->flag_count; i++) {
        struct flag_search search = {{try_value}, .wanted = selectors->flags[i]};
        decode_all_arguments(call, (struct decode_options){}, &search.emitter);
        if (!search.found)
            return false;
    }
    return true;
}

static bool accepts_files(struct selector_matcher *matcher, const struct call *call) {
    const struct transfer *transfer = &call->syscall->transfer;
    struct call one_sided;
    struct descriptor subject;
    if (matcher->selectors->side && transfer->shape == TRANSFER_DIRECT) {
        int fd = subject_descriptor(call, matcher->selectors->side);
        subject = (struct descriptor){fd, call_file(call, PHASE_ENTRY, fd)};
        one_sided = *call;
        one_sided.args[transfer->source_arg] = one_sided.args[transfer->target_arg] = (uint64_t)fd;
        one_sided.descriptors[PHASE_ENTRY] =
            (struct descriptor_list){&subject, subject.file != nullptr};
        call = &one_sided;
    }
    return target_matcher_accepts(&matcher->descriptors, call) &&
           target_matcher_accepts(&matcher->paths, call);
}

struct selector_matcher selector_matcher_for(const struct selectors *selectors) {
    return (struct selector_matcher){.selectors = selectors,
                                     .paths.targets = &selectors->paths,
                                     .descriptors.targets = &selectors->descriptors};
}

bool selector_matcher_accepts(struct selector_matcher *matcher, const struct call *call) {
    const struct selectors *selectors = matcher->selectors;
    if ((selectors->caller || selectors->site) && !accepts_stack(matcher, call->stack))
        return false;
    if (selectors->comm && fnmatch(selectors->comm, call->task->name, 0) != 0)
        return false;
    return accepts_files(matcher, call) && has_flags(selectors, call);
}

void selector_matcher_free(struct selector_matcher *matcher) {
    target_matcher_free(&matcher->paths);
    target_matcher_free(&matcher->descriptors);
    free(matcher->stack_verdicts.items);
}
