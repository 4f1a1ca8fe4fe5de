#include "sweep/guard/resolve.h"

#include "base/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40, PROC_ROOT_INODE = 1 };

// We cannot leave the walk to the kernel, for /proc/self would then mean the tracer.
struct walk {
    const struct members *members;
    const struct task *task;
    struct resolution *resolution;
    int at;
    char *rest; // what is left of the path
    int links;
};

static int move_to(struct walk *walk, int next) {
    if (next < 0)
        return errno;
    close(walk->at);
    walk->at = next;
    return 0;
}

static int start_at(struct walk *walk, const char *entry) {
    AUTO_FREE char *path = xasprintf("/proc/%d/%s", walk->task->tid, entry);
    return move_to(walk, open(path, O_PATH | O_CLOEXEC));
}

static int put_in_front(struct walk *walk, const char *text) {
    char *joined = xasprintf("%s%s", text, walk->rest);
    free(walk->rest);
    walk->rest = joined;
    if (++walk->links > MAX_LINKS)
        return ELOOP;
    return *text == '/' ? start_at(walk, "root") : 0;
}

static int step(struct walk *walk, const char *name, bool follow) {
    struct statfs system;
    struct stat status;
    bool in_proc = fstatfs(walk->at, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
    bool at_proc_root =
        in_proc && fstat(walk->at, &status) == 0 && status.st_ino == PROC_ROOT_INODE;
    if (at_proc_root && (strcmp(name, "self") == 0 || strcmp(name, "thread-self") == 0)) {
        AUTO_FREE char *own = xasprintf("%d", *name == 's' ? walk->task->pid : walk->task->tid);
        return put_in_front(walk, own);
    }
    if (at_proc_root && isdigit((unsigned char)*name))
        walk->resolution->foreign |=
            !members_include(walk->members, (pid_t)strtol(name, nullptr, 10));

    char text[PATH_MAX];
    // A process's links in /proc lead to the file itself, whatever their text.
    bool by_text = follow && (!in_proc || at_proc_root);
    ssize_t length = by_text ? readlinkat(walk->at, name, text, sizeof text - 1) : -1;
    if (length <= 0)
        return move_to(walk,
                       openat(walk->at, name, O_PATH | O_CLOEXEC | (follow ? 0 : O_NOFOLLOW)));
    text[length] = '\0';
    return put_in_front(walk, text);
}

static int describe(const struct walk *walk, const char *missing) {
    struct resolution *resolution = walk->resolution;
    AUTO_FREE char *link = xasprintf("/proc/self/fd/%d", walk->at);
    ssize_t length = readlink(link, resolution->path, PATH_MAX);
    if (length < 0 || fstat(walk->at, &resolution->status))
        return errno;
    resolution->path[length] = '\0';
    resolution->exists = !missing;
    if (missing)
        snprintf(resolution->path + length - (length == 1), NAME_MAX + 2, "/%s", missing);
    return 0;
}

static int walk_on(struct walk *walk, bool follow) {
    for (;;) {
        char *start = walk->rest + strspn(walk->rest, "/");
        size_t length = strcspn(start, "/");
        if (!length)
            return describe(walk, nullptr);
        AUTO_FREE char *name = xstrndup(start, length);
        memmove(walk->rest, start + length, strlen(start + length) + 1);
        bool last = !walk->rest[strspn(walk->rest, "/")];
        int error = step(walk, name, follow || *walk->rest);
        if (error)
            return error == ENOENT && last ? describe(walk, name) : error;
    }
}

int resolve_path(const struct members *members, const struct task *task, int directory,
                 const char *path, bool follow, struct resolution *resolution) {
    resolution->foreign = false;
    struct walk walk = {members, task, resolution, .at = -1, .rest = xstrdup(path)};
    AUTO_FREE char *descriptor = xasprintf("fd/%d", directory);
    int error = start_at(&walk, *path == '/' ? "root" : directory == AT_FDCWD ? "cwd" : descriptor);
    if (error)
        error = error == ENOENT ? EBADF : error;
    else
        error = walk_on(&walk, follow);
    close(walk.at);
    free(walk.rest);
    return error;
}
