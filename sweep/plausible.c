#include "sweep/plausible.h"

#include "base/alloc.h"
#include "inject/family.h"
#include "summary/call_kinds.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

// Errors that lead down different paths in a program, for the calls outside the families. ENOENT
// and EEXIST are not among them: they describe another input, not a failure.
static const uint8_t other_errors[SYSCALL_ID_COUNT][2] = {
    [SYSCALL_close] = {EIO},
    [SYSCALL_getdents] = {EIO},
    [SYSCALL_getdents64] = {EIO},
    [SYSCALL_truncate] = {EIO},
    [SYSCALL_ftruncate] = {EIO},
    [SYSCALL_ftruncate64] = {EIO},
    [SYSCALL_fallocate] = {ENOSPC},
    [SYSCALL_rename] = {EACCES, ENOSPC},
    [SYSCALL_renameat] = {EACCES, ENOSPC},
    [SYSCALL_renameat2] = {EACCES, ENOSPC},
    [SYSCALL_mkdir] = {EACCES, ENOSPC},
    [SYSCALL_mkdirat] = {EACCES, ENOSPC},
    [SYSCALL_link] = {ENOSPC},
    [SYSCALL_linkat] = {ENOSPC},
    [SYSCALL_symlink] = {ENOSPC},
    [SYSCALL_symlinkat] = {ENOSPC},
    [SYSCALL_unlink] = {EIO},
    [SYSCALL_unlinkat] = {EIO},
    [SYSCALL_rmdir] = {EIO},
    [SYSCALL_pipe] = {EMFILE},
    [SYSCALL_pipe2] = {EMFILE},
    [SYSCALL_accept] = {EMFILE},
    [SYSCALL_accept4] = {EMFILE},
    [SYSCALL_connect] = {ECONNREFUSED},
};

static bool may_fail(const struct syscall *syscall, bool memory) {
    enum family family = family_of(syscall);
    return family == FAMILY_MEMORY ? memory : family || other_errors[syscall->id][0];
}

void plausible_add_calls(struct syscall_set *calls, bool memory) {
    for (enum syscall_id id = 0; id < SYSCALL_UNKNOWN; id++)
        if (may_fail(syscall_by_id(id), memory))
            syscall_set_add(calls, id);
}

bool plausible_is_candidate(const struct call *call, bool memory) {
    if (!may_fail(call->syscall, memory) || !call->stack || !call->stack->depth)
        return false;
    const char *object = call->stack->locations[0]->object;
    return !object || !strstr(object, "/ld-linux");
}

// What a runtime reads for itself: libraries and modules, locales, names of users and hosts.
static const char *const probes[] = {
    "/proc/*",
    "/sys/*",
    "/dev/*",
    "*/lib/*",
    "*/lib32/*",
    "*/lib64/*",
    "*/lib",
    "*.so",
    "*.so.*",
    "*/share/locale*",
    "*/share/zoneinfo/*",
    "*/share/perl*",
    "/etc/perl/*",
    "/etc/python*",
    "/etc/ld*",
    "/etc/locale*",
    "/etc/localtime",
    "/etc/timezone",
    "/etc/nsswitch.conf",
    "/etc/passwd",
    "/etc/group",
    "/etc/shadow",
    "/etc/host*",
    "/etc/resolv.conf",
    "/etc/gai.conf",
    "/etc/services",
    "/etc/protocols",
    "/etc/selinux/*",
    "*/terminfo/*",
};

static bool matches_any(const char *text, const char *const *patterns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], text, 0) == 0)
            return true;
    return false;
}

static bool is_probe(char *const *command, const char *path) {
    for (char *const *argument = command + 1; *argument; argument++)
        if (**argument == '/' && (*argument)[1] && path_beneath(path, *argument))
            return path_beneath(path, "/dev");
    return matches_any(path, probes, COUNT_OF(probes));
}

bool is_own_script(const struct task *task, const char *path) {
    static const char *const interpreters[] = {"sh",    "[bd]ash", "[kz]sh", "python*",
                                               "perl*", "ruby*",   "node"};
    static const char *const scripts[] = {"*.sh", "*.bash", "*.py", "*.pyc",
                                          "*.pl", "*.pm",   "*.rb", "*.js"};
    // A script that is executed gives the task its name.
    bool named_after = strncmp(task->name, basename(path), TASK_NAME_SIZE - 1) == 0;
    if (!named_after && !matches_any(task->name, interpreters, COUNT_OF(interpreters)))
        return false;
    if (matches_any(path, scripts, COUNT_OF(scripts)))
        return true;
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return false;
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    char start[2];
    return read(file, start, sizeof start) == sizeof start && memcmp(start, "#!", 2) == 0;
}

enum file_place place_of(const struct room *room, char *const *command, const char *path) {
    if (!path)
        return PLACE_NONE;
    if (*path != '/')
        return strncmp(path, "pipe:", 5) == 0     ? PLACE_PIPE
               : strncmp(path, "socket:", 7) == 0 ? PLACE_SOCKET
                                                  : PLACE_EXEMPT;
    if (is_coverage_data(path) || strncmp(path, "/memfd:", 7) == 0)
        return PLACE_EXEMPT;
    if (path_beneath(path, room->view))
        return PLACE_COPY;
    if (path_beneath(path, room->temporary))
        return PLACE_TEMPORARY;
    if (strcmp(path, room->output) == 0)
        return PLACE_STDOUT;
    if (strcmp(path, room->input) == 0)
        return PLACE_STDIN;
    return path_beneath(path, room->directory) || is_probe(command, path) ? PLACE_EXEMPT
                                                                          : PLACE_OUTSIDE;
}

static void add_if(struct faults *faults, bool plausible, int error) {
    if (plausible)
        faults->errors[faults->count++] = error;
}

static void add_transfer_faults(struct faults *faults, const struct call *call,
                                const struct circumstances *known) {
    const struct transfer *transfer = &call->syscall->transfer;
    if (transfer->shape == TRANSFER_NONE ||
        (transfer->writes && (call->args[transfer->target_arg] == STDERR_FILENO || !call->result)))
        return;
    if (known->kind == FILE_REGULAR) {
        add_if(faults, transfer->writes, ENOSPC);
        add_if(faults, true, EIO);
        add_if(faults, transfer->writes && call->result > 1, FAULT_SHORT);
    } else if (known->kind == FILE_PIPE || known->kind == FILE_SOCKET) {
        // Small writes arrive whole. A blocked write is cut short only by a signal.
        bool divisible = known->place == PLACE_STDIN ? call->result > 1 : call->result > PIPE_BUF;
        add_if(faults, known->kind == FILE_SOCKET && known->stream, ECONNRESET);
        add_if(faults, known->blocking && known->interruptible, EINTR);
        add_if(faults,
               known->blocking && known->stream && divisible &&
                   (!transfer->writes || known->interruptible),
               FAULT_SHORT);
    }
}

static void add_open_faults(struct faults *faults, const struct call *call) {
    add_if(faults, true, EACCES);
    add_if(faults, true, EMFILE);
    add_if(faults, call_open_flags(call) & O_CREAT, ENOSPC);
}

struct faults plausible_faults(const struct call *call, const struct circumstances *known) {
    struct faults faults = {};
    enum syscall_id id = call->syscall->id;
    if (known->place == PLACE_EXEMPT || (id == SYSCALL_close && !known->final_close))
        return faults;
    switch (family_of(call->syscall)) {
    case FAMILY_READ:
    case FAMILY_WRITE:
        add_transfer_faults(&faults, call, known);
        break;
    case FAMILY_OPEN:
        add_open_faults(&faults, call);
        break;
    case FAMILY_SYNC:
        add_if(&faults, true, EIO);
        break;
    case FAMILY_MEMORY:
        add_if(&faults,
               id == SYSCALL_brk ? call->args[0] : !call_maps(call) || call_maps_anonymously(call),
               ENOMEM);
        break;
    case FAMILY_NONE:
        for (size_t i = 0; i < COUNT_OF(other_errors[id]); i++)
            add_if(&faults, other_errors[id][i], other_errors[id][i]);
        break;
    }
    return faults;
}
