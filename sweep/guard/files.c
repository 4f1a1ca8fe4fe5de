// The guard's checks of calls that change files.
#include "base/alloc.h"
#include "sweep/guard/checks.h"
#include "sweep/guard/resolve.h"
#include "sweep/inspect.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <linux/ioctl.h>
#include <string.h>
#include <unistd.h>

enum { NONE = -1 };
enum following { FOLLOWS, STAYS, UNLESS_NOFOLLOW, IF_FOLLOW };

// One file that a call changes. The numbers are positions of arguments.
struct file_argument {
    enum syscall_id id;
    enum file_use use;
    int8_t directory, path;
    enum following following;
    int8_t flags;
};

#define NAME(call, use, directory, path) {SYSCALL_##call, use, directory, path, STAYS, NONE}
#define TARGET(call, directory, path) {SYSCALL_##call, USE_CHANGE, directory, path, FOLLOWS, NONE}
#define LINK(call) NAME(call, USE_CHANGE, NONE, 0)
#define OPEN_FILE(call) TARGET(call, 0, NONE)
#define AT(call, flags) {SYSCALL_##call, USE_CHANGE, 0, 1, UNLESS_NOFOLLOW, flags}

// clang-format off
static const struct file_argument file_arguments[] = {
    {SYSCALL_creat, USE_PRODUCE, NONE, 0, FOLLOWS, NONE},
    {SYSCALL_truncate, USE_WRITE, NONE, 0, FOLLOWS, NONE},
    {SYSCALL_truncate64, USE_WRITE, NONE, 0, FOLLOWS, NONE},
    NAME(mkdir, USE_CREATE, NONE, 0),    NAME(mkdirat, USE_CREATE, 0, 1),
    NAME(mknod, USE_CREATE, NONE, 0),    NAME(mknodat, USE_CREATE, 0, 1),
    NAME(symlink, USE_CREATE, NONE, 1),  NAME(symlinkat, USE_CREATE, 1, 2),
    // A hard link would bring an outside file in.
    LINK(link),                          {SYSCALL_linkat, USE_CHANGE, 0, 1, IF_FOLLOW, 4},
    NAME(link, USE_CREATE, NONE, 1),     NAME(linkat, USE_CREATE, 2, 3),
    NAME(unlink, USE_REMOVE, NONE, 0),   NAME(unlinkat, USE_REMOVE, 0, 1),
    NAME(rmdir, USE_REMOVE, NONE, 0),
    NAME(rename, USE_REMOVE, NONE, 0),   NAME(rename, USE_REPLACE, NONE, 1),
    NAME(renameat, USE_REMOVE, 0, 1),    NAME(renameat, USE_REPLACE, 2, 3),
    NAME(renameat2, USE_REMOVE, 0, 1),   NAME(renameat2, USE_REPLACE, 2, 3),
    TARGET(chmod, NONE, 0), OPEN_FILE(fchmod), TARGET(fchmodat, 0, 1), AT(fchmodat2, 3),
    TARGET(chown, NONE, 0), OPEN_FILE(fchown), LINK(lchown), AT(fchownat, 4),
    TARGET(chown32, NONE, 0), OPEN_FILE(fchown32), LINK(lchown32),
    TARGET(utime, NONE, 0), TARGET(utimes, NONE, 0), TARGET(futimesat, 0, 1),
    AT(utimensat, 3), AT(utimensat_time64, 3),
    TARGET(setxattr, NONE, 0), OPEN_FILE(fsetxattr), LINK(lsetxattr), AT(setxattrat, 2),
    TARGET(removexattr, NONE, 0), OPEN_FILE(fremovexattr), LINK(lremovexattr),
    AT(removexattrat, 2), AT(file_setattr, 4),
};
// clang-format on

void add_file_calls(struct syscall_set *calls) {
    static const enum syscall_id others[] = {SYSCALL_open, SYSCALL_openat, SYSCALL_openat2,
                                             SYSCALL_ioctl};
    for (size_t i = 0; i < COUNT_OF(file_arguments); i++)
        syscall_set_add(calls, file_arguments[i].id);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        syscall_set_add(calls, others[i]);
}

static bool is_harmless_device(struct guard *guard, const char *path) {
    static const char *const devices[] = {"/dev/null",   "/dev/zero",    "/dev/full",
                                          "/dev/random", "/dev/urandom", "/dev/tty"};
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (strcmp(path, devices[i]) == 0)
            return true;
    bool is_master = strcmp(path, "/dev/ptmx") == 0 || strcmp(path, "/dev/pts/ptmx") == 0;
    guard->has_terminal |= is_master;
    return is_master || (guard->has_terminal && path_beneath(path, "/dev/pts"));
}

static bool is_own(struct guard *guard, const struct resolution *file, enum file_use use) {
    const struct room *room = guard->room;
    const char *path = file->path;
    if (file->foreign)
        return false;
    if (*path != '/' || (file->exists && file->status.st_nlink == 0))
        return true;
    const char *in_proc = path_beneath(path, "/proc");
    bool writes = use == USE_WRITE || use == USE_PRODUCE;
    return path_beneath(path, room->view) ||
           (path_beneath(path, room->directory) && !path_beneath(path, room->root)) ||
           (room_has_shared_memory(room) && path_beneath(path, SHARED_MEMORY_DIRECTORY)) ||
           (writes && is_harmless_device(guard, path)) ||
           (in_proc && *in_proc && isdigit((unsigned char)in_proc[1]));
}

// No permission covers the real working directory, or the other runs.
static bool is_untouchable(const struct guard *guard, const char *path) {
    const struct workspace *workspace = guard->room->workspace;
    return path_beneath(path, workspace->origin) || path_beneath(path, workspace->scratch);
}

static bool is_allowed(const struct guard *guard, const char *path) {
    for (size_t i = 0; i < guard->allowed->path_count; i++)
        if (path_beneath(path, guard->allowed->paths[i]))
            return !is_untouchable(guard, path);
    return false;
}

// Programs try things that cannot work, as `mkdir -p` does, and those change nothing.
static int error_anyway(const struct resolution *file, enum file_use use, const char *directory) {
    bool creates = use == USE_PRODUCE || use == USE_CREATE || use == USE_REPLACE;
    if (file->exists ? use == USE_CREATE : !creates)
        return file->exists ? EEXIST : ENOENT;
    if (use == USE_CHANGE)
        return 0;
    bool in_place = file->exists && use != USE_REMOVE && use != USE_REPLACE;
    return access(in_place ? file->path : directory, W_OK) ? errno : 0;
}

// libc asks these by itself, and does without them.
static bool is_optional_service(const char *path) {
    return strstr(path, "/nscd/") || path_beneath(path, "/run/systemd") ||
           strcmp(path, "/dev/log") == 0;
}

int check_path(struct guard *guard, const struct call *call, int directory, const char *path,
               enum file_use use, bool follow) {
    struct resolution file;
    int error = resolve_path(guard->members, call->task, directory, path, follow, &file);
    if (error || is_own(guard, &file, use))
        return error;
    if (is_allowed(guard, file.path)) {
        guard->shares_outside = true;
        return 0;
    }
    AUTO_FREE char *copy = xstrdup(file.path);
    const char *parent = dirname(copy);
    if ((error = error_anyway(&file, use, parent)))
        return error;
    if (use == USE_CONNECT && is_optional_service(file.path))
        return ECONNREFUSED;

    static const char *const verbs[] = {[USE_WRITE] = "write to",    [USE_PRODUCE] = "write to",
                                        [USE_CREATE] = "create",     [USE_REMOVE] = "remove",
                                        [USE_REPLACE] = "replace",   [USE_CHANGE] = "change",
                                        [USE_CONNECT] = "connect to"};
    AUTO_FREE char *deed = xasprintf("%s %s, outside its copy of the working directory", verbs[use],
                                     room_user_path(guard->room, file.path));
    if (is_untouchable(guard, file.path))
        return guard_stop(guard, call, deed, nullptr);
    return guard_stop(guard, call, deed, file.exists ? file.path : parent);
}

// A null path stands for the descriptor, in the calls that take one at all.
static int check_argument(struct guard *guard, const struct call *call, int directory,
                          uint64_t address, enum file_use use, bool follow) {
    char path[PATH_MAX] = "";
    if (address && !memchr(path, '\0', task_peek(call->task, address, path, sizeof path)))
        return strnlen(path, sizeof path) == sizeof path ? ENAMETOOLONG : EFAULT;
    return check_path(guard, call, directory, path, use, follow);
}

static int check_open(struct guard *guard, const struct call *call, int directory, uint64_t address,
                      uint64_t flags) {
    bool writes = (flags & O_ACCMODE) != O_RDONLY || flags & O_TRUNC;
    if (flags & O_PATH || !(writes || flags & O_CREAT))
        return 0;
    if (writes && !(flags & O_CREAT && flags & O_EXCL))
        return check_argument(guard, call, directory, address,
                              flags & O_CREAT ? USE_PRODUCE : USE_WRITE, !(flags & O_NOFOLLOW));
    int answer = check_argument(guard, call, directory, address, USE_CREATE,
                                !(flags & (O_EXCL | O_NOFOLLOW)));
    return answer == EEXIST && !(flags & O_EXCL) ? 0 : answer;
}

// Requests such as chattr's work through a descriptor that is open only for reading.
static int check_ioctl(struct guard *guard, const struct call *call) {
    struct stat status;
    int fd = (int)call->args[0];
    if (_IOC_DIR((uint32_t)call->args[1]) != _IOC_WRITE ||
        !descriptor_status(call->task, fd, &status) ||
        !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISBLK(status.st_mode)))
        return 0;
    return check_path(guard, call, fd, "", USE_CHANGE, true);
}

static int check_openat2(struct guard *guard, const struct call *call) {
    enum { RESOLVE_IN_ROOT = 0x10 };
    struct {
        uint64_t flags, mode, resolve;
    } how;
    if (task_peek(call->task, call->args[2], &how, sizeof how) != sizeof how)
        return EFAULT;
    // It gives paths another meaning. Its users are ready for kernels without the call.
    if (how.resolve & RESOLVE_IN_ROOT && how.flags & (O_ACCMODE | O_CREAT | O_TRUNC))
        return ENOSYS;
    return check_open(guard, call, (int)call->args[0], call->args[1], how.flags);
}

static bool follows(const struct file_argument *argument, const struct call *call) {
    if (argument->following == UNLESS_NOFOLLOW)
        return !(call->args[argument->flags] & AT_SYMLINK_NOFOLLOW);
    if (argument->following == IF_FOLLOW)
        return call->args[argument->flags] & AT_SYMLINK_FOLLOW;
    return argument->following == FOLLOWS;
}

int check_file_call(struct guard *guard, const struct call *call) {
    const uint64_t *args = call->args;
    enum syscall_id id = call->syscall->id;
    if (id == SYSCALL_open)
        return check_open(guard, call, AT_FDCWD, args[0], args[1]);
    if (id == SYSCALL_openat)
        return check_open(guard, call, (int)args[0], args[1], args[2]);
    if (id == SYSCALL_openat2)
        return check_openat2(guard, call);
    if (id == SYSCALL_ioctl)
        return check_ioctl(guard, call);
    int answer = 0;
    for (size_t i = 0; !answer && i < COUNT_OF(file_arguments); i++) {
        const struct file_argument *argument = &file_arguments[i];
        if (argument->id == id)
            answer = check_argument(guard, call,
                                    argument->directory == NONE ? AT_FDCWD
                                                                : (int)args[argument->directory],
                                    argument->path == NONE ? 0 : args[argument->path],
                                    argument->use, follows(argument, call));
    }
    return answer;
}
