#include "sweep/relocate.h"

#include "base/alloc.h"
#include "base/buffer.h"

#include <stdlib.h>

// Without a mount, a text that names the origin must name the copy.
char *room_relocate(const struct room *room, const char *text) {
    const char *origin = room->workspace->origin;
    if (room->workspace->mounts)
        return xstrdup(text);
    if (strncmp(text, "../", 3) == 0)
        return xasprintf("%s/%s", origin, text);
    struct buffer moved = {};
    size_t length = strlen(origin);
    for (const char *at = text; *at; at++) {
        bool starts_word = at == text || strchr(" =:'\"<>", at[-1]);
        if (starts_word && strncmp(at, origin, length) == 0 && strchr("/ :'\"", at[length]))
            buffer_append_text(&moved, room->root);
        buffer_append_char(&moved, *at);
    }
    return buffer_text(&moved);
}

char **room_arguments(const struct room *room, char *const *command) {
    char **arguments = nullptr;
    size_t count = 0;
    for (; *command; command++)
        APPEND(arguments, count, room_relocate(room, *command));
    APPEND(arguments, count, nullptr);
    return arguments;
}

enum precedence { OURS, THEIRS, JOINED };

struct variable {
    const char *name, *value;
    enum precedence precedence;
};

static const char *value_if_named(const char *assignment, const char *name) {
    size_t length = strlen(name);
    bool named = strncmp(assignment, name, length) == 0 && assignment[length] == '=';
    return named ? assignment + length + 1 : nullptr;
}

static void set_variable(char ***variables, size_t *count, const struct variable *variable) {
    for (size_t i = 0; i < *count; i++) {
        char *assignment = (*variables)[i];
        const char *theirs = value_if_named(assignment, variable->name);
        if (!theirs)
            continue;
        if (variable->precedence == THEIRS)
            return;
        (*variables)[i] = variable->precedence == JOINED
                              ? xasprintf("%s:%s", assignment, variable->value)
                              : xasprintf("%s=%s", variable->name, variable->value);
        free(assignment);
        return;
    }
    APPEND(*variables, *count, xasprintf("%s=%s", variable->name, variable->value));
}

char **room_environment(const struct room *room, char *const *environment) {
    AUTO_FREE char *profiles = xasprintf("%s/%%p.profraw", room->coverage);
    const struct variable ours[] = {
        {"PWD", room->view, OURS},
        {"TMPDIR", room->temporary, OURS},
        // These would write beside the program or its libraries.
        {"GCOV_PREFIX", room->coverage, THEIRS},
        {"LLVM_PROFILE_FILE", profiles, THEIRS},
        {"PYTHONDONTWRITEBYTECODE", "1", THEIRS},
        // A sanitizer's report must count as a crash. The leak checker needs ptrace for itself.
        {"ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1", JOINED},
        {"UBSAN_OPTIONS", "abort_on_error=1", JOINED},
    };
    char **variables = nullptr;
    size_t count = 0;
    for (; *environment; environment++)
        APPEND(variables, count, room_relocate(room, *environment));
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        set_variable(&variables, &count, &ours[i]);
    APPEND(variables, count, nullptr);
    return variables;
}
