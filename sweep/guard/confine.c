#include "sweep/guard/confine.h"

#include "base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *text) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && write(file, text, strlen(text)) > 0;
}

static bool enter_user_namespace(void) {
    AUTO_FREE char *users = xasprintf("%1$u %1$u 1", geteuid());
    AUTO_FREE char *groups = xasprintf("%1$u %1$u 1", getegid());
    return unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/uid_map", users) &&
           write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/gid_map", groups);
}

static bool mount_over(const char *copy, const char *origin, int more_namespaces) {
    return (geteuid() == 0 || enter_user_namespace()) &&
           unshare(CLONE_NEWNS | more_namespaces) == 0 &&
           mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
           mount(copy, origin, nullptr, MS_BIND, nullptr) == 0;
}

bool confine_can_mount(const struct workspace *workspace) {
    pid_t child = fork();
    if (child == 0)
        _exit(!mount_over(workspace->snapshot.root, workspace->origin, CLONE_NEWIPC));
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool redirect(int fd, const char *path, int flags) {
    AUTO_CLOSE int file = open(path, flags | O_CLOEXEC, 0600);
    return file >= 0 && dup2(file, fd) == fd;
}

// An inherited descriptor could lead to any of the user's files.
static bool replace_descriptors(const struct room *room) {
    closefrom(STDERR_FILENO + 1);
    return redirect(STDIN_FILENO, room->input, O_RDONLY) &&
           redirect(STDOUT_FILENO, room->output, O_WRONLY | O_CREAT) &&
           redirect(STDERR_FILENO, room->errors, O_WRONLY | O_CREAT);
}

// Root's command keeps its power over files, which the guard checks, and loses the rest.
static void drop_capabilities(void) {
    const uint64_t kept = 1 << CAP_CHOWN | 1 << CAP_DAC_OVERRIDE | 1 << CAP_FOWNER |
                          1 << CAP_FSETID | 1 << CAP_KILL | 1 << CAP_SETGID | 1 << CAP_SETUID |
                          1 << CAP_NET_BIND_SERVICE;
    for (unsigned long capability = 0; capability < 64; capability++)
        if (!(kept >> capability & 1))
            prctl(PR_CAPBSET_DROP, capability);
}

enum { ACCESS_TRUNCATE = 1 << 14 }; // newer than the headers that we build with

static void grant(int ruleset, const char *path, uint64_t access) {
    struct stat status;
    AUTO_FREE char *copy = xstrdup(path);
    // Creating or replacing a file takes rights over its directory.
    bool is_directory = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    AUTO_CLOSE int directory = open(is_directory ? path : dirname(copy), O_PATH | O_CLOEXEC);
    struct landlock_path_beneath_attr rule = {.allowed_access = access, .parent_fd = directory};
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

// The guard looks at a path just before the kernel does, and another thread can change it in
// between. Landlock closes that gap. Its first version forbids renames between directories.
static bool restrict_writes(const struct room *room, const struct permissions *allowed) {
    long version =
        syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 2)
        return true;
    uint64_t contents = LANDLOCK_ACCESS_FS_WRITE_FILE | (version > 2 ? ACCESS_TRUNCATE : 0);
    // The bits from REMOVE_DIR to REFER are all the ways to make, remove or move a name.
    uint64_t all = contents | ((LANDLOCK_ACCESS_FS_REFER << 1) - LANDLOCK_ACCESS_FS_REMOVE_DIR);
    struct landlock_ruleset_attr handled = {.handled_access_fs = all};
    AUTO_CLOSE int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    grant(ruleset, room->directory, all);
    grant(ruleset, room->view, all);
    grant(ruleset, "/dev", contents);
    grant(ruleset, "/proc", contents);
    if (room_has_shared_memory(room))
        grant(ruleset, SHARED_MEMORY_DIRECTORY, all);
    for (size_t i = 0; i < allowed->path_count; i++)
        grant(ruleset, allowed->paths[i], all);
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

static bool enter_namespaces(const struct room *room, const struct permissions *allowed) {
    int ipc = allowed->kinds & ALLOW_SYSTEM ? 0 : CLONE_NEWIPC;
    return mount_over(room->copy, room->view, ipc) &&
           (!room_has_shared_memory(room) ||
            mount("tmpfs", SHARED_MEMORY_DIRECTORY, "tmpfs", MS_NOSUID | MS_NODEV, nullptr) == 0);
}

bool confine(const struct room *room, const struct permissions *allowed, struct error *error) {
    bool confined = (!room->workspace->mounts || enter_namespaces(room, allowed)) &&
                    chdir(room->view) == 0 && replace_descriptors(room) &&
                    setrlimit(RLIMIT_CORE, &(struct rlimit){}) == 0 &&
                    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && restrict_writes(room, allowed);
    if (!confined)
        return fail(error, "cannot confine the command: %s", strerror(errno));
    if (!(allowed->kinds & ALLOW_SYSTEM))
        drop_capabilities();
    return true;
}
