#include "sweep/workspace.h"

#include "base/alloc.h"
#include "sweep/guard/confine.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool make_scratch(struct workspace *workspace, struct error *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    AUTO_FREE char *name = xasprintf("%s/trapline-XXXXXX", parent);
    workspace->scratch = mkdtemp(name) ? realpath(name, nullptr) : nullptr;
    return workspace->scratch ||
           fail(error, "cannot make a scratch directory in %s: %s", parent, strerror(errno));
}

static bool take_snapshot(struct workspace *workspace, struct error *error) {
    struct tree origin;
    tree_list(&origin, workspace->origin, workspace->scratch, true);
    AUTO_FREE char *snapshot = xasprintf("%s/snapshot", workspace->scratch);
    bool taken = origin.too_large
                     ? fail(error,
                            "%s is too large to copy for each run: the limit is %d MiB and %d "
                            "files; sweep from a directory with only what the command needs",
                            workspace->origin, TREE_MAX_MIB, TREE_MAX_ENTRIES)
                     : tree_copy(&origin, snapshot, error);
    tree_free(&origin);
    if (taken)
        tree_list(&workspace->snapshot, snapshot, nullptr, false);
    return taken;
}

bool workspace_open(struct workspace *workspace, struct error *error) {
    *workspace = (struct workspace){.origin = getcwd(nullptr, 0), .input = xstrdup("/dev/null")};
    if (!workspace->origin)
        return fail(error, "cannot find the working directory: %s", strerror(errno));
    if (!make_scratch(workspace, error) || !take_snapshot(workspace, error))
        return false;
    // A mount over the origin would hide a scratch directory within it.
    workspace->mounts =
        !path_beneath(workspace->scratch, workspace->origin) && confine_can_mount(workspace);

    struct stat input;
    if (fstat(STDIN_FILENO, &input))
        return true;
    workspace->input_is_stream = S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode);
    workspace->input_pending = workspace->input_is_stream;
    return !S_ISREG(input.st_mode) || workspace_take_input(workspace, error);
}

bool workspace_take_input(struct workspace *workspace, struct error *error) {
    free(workspace->input);
    workspace->input = xasprintf("%s/input", workspace->scratch);
    workspace->input_pending = false;
    AUTO_CLOSE int file = open(workspace->input, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file >= 0 && copy_contents(STDIN_FILENO, file))
        return true;
    if (errno == EFBIG)
        return fail(error, "standard input is over the limit of %d MiB", TREE_MAX_MIB);
    return fail(error, "cannot keep standard input: %s", strerror(errno));
}

void workspace_close(struct workspace *workspace) {
    if (workspace->scratch)
        tree_remove(workspace->scratch);
    tree_free(&workspace->snapshot);
    free(workspace->origin);
    free(workspace->scratch);
    free(workspace->input);
}

void room_name(struct room *room, const struct workspace *workspace, size_t number) {
    char *directory = xasprintf("%s/%07zu", workspace->scratch, number);
    *room = (struct room){
        .workspace = workspace,
        .directory = directory,
        .root = xasprintf("%s/root", directory),
        .copy = xasprintf("%s/root%s", directory,
                          workspace->mounts ? "/copy" : workspace->origin + !workspace->origin[1]),
        .temporary = xasprintf("%s/tmp", directory),
        .coverage = xasprintf("%s/coverage", directory),
        .input = xasprintf("%s/stdin", directory),
        .output = xasprintf("%s/stdout", directory),
        .errors = xasprintf("%s/stderr", directory),
    };
    room->view = workspace->mounts ? workspace->origin : room->copy;
}

static bool furnish_input(const struct room *room) {
    const char *input = room->workspace->input;
    if (!path_beneath(input, room->workspace->scratch) && !room->workspace->input_pending)
        return symlink(input, room->input) == 0;
    AUTO_CLOSE int source = open(input, O_RDONLY | O_CLOEXEC);
    AUTO_CLOSE int target = open(room->input, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return source >= 0 && target >= 0 && copy_contents(source, target);
}

// Lets "../data" be read from a copy that is not mounted, unless that takes too many links.
static void link_neighbours(const struct room *room, const char *ancestor, const char *next) {
    enum { MOST_LINKS = 100 };
    const char *real = path_beneath(ancestor, room->root);
    if (room->workspace->mounts || !real)
        return;
    AUTO_FREE char *directory = xasprintf("%s/", real);
    AUTO_FREE char *on_the_way = xstrndup(next, strcspn(next, "/"));
    AUTO_CLOSE int mirror = open(ancestor, O_PATH | O_CLOEXEC);
    AUTO_FREE struct dirent **entries = nullptr;
    int count = scandir(directory, &entries, nullptr, nullptr);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        AUTO_FREE char *target = xasprintf("%s%s", directory, name);
        // It fails for "." and "..", which are there already.
        if (count <= MOST_LINKS && strcmp(name, on_the_way) != 0)
            (void)!symlinkat(target, mirror, name);
        free(entries[i]);
    }
}

bool room_furnish(const struct room *room, struct error *error) {
    bool made = true;
    for (const char *slash = room->copy + strlen(room->directory); made && slash;
         slash = strchr(slash + 1, '/')) {
        AUTO_FREE char *ancestor = xstrndup(room->copy, (size_t)(slash - room->copy));
        made = mkdir(ancestor, S_IRWXU) == 0;
        link_neighbours(room, ancestor, slash + 1);
    }
    if (!made || mkdir(room->temporary, S_IRWXU) || !furnish_input(room))
        return fail(error, "cannot prepare %s: %s", room->directory, strerror(errno));
    return tree_copy(&room->workspace->snapshot, room->copy, error);
}

void room_free(struct room *room) {
    char *owned[] = {room->directory, room->root,  room->copy,   room->temporary,
                     room->coverage,  room->input, room->output, room->errors};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

bool room_has_shared_memory(const struct room *room) {
    const struct workspace *workspace = room->workspace;
    return workspace->mounts && !path_beneath(workspace->origin, SHARED_MEMORY_DIRECTORY) &&
           !path_beneath(workspace->scratch, SHARED_MEMORY_DIRECTORY) &&
           access(SHARED_MEMORY_DIRECTORY, F_OK) == 0;
}

const char *room_user_path(const struct room *room, const char *path) {
    const char *rest = path_beneath(path, room->root);
    return rest && *rest ? rest : path;
}

bool is_coverage_data(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && (strcmp(suffix, ".gcda") == 0 || strcmp(suffix, ".profraw") == 0);
}
