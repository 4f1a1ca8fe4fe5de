#include "sweep/members.h"

#include "base/alloc.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

static void note_start(struct members *members, const struct task *task) {
    *DENSE_AT(members->living, task->slot) = (struct member){task->tid, task->pid};
    *DENSE_AT(members->ever, (size_t)task->tid) = true;
    if (!members->command) {
        members->command = task->pid;
        setpgid(task->pid, task->pid); // `kill 0` must not reach the tracer
    }
    if (members->doomed)
        kill(task->tid, SIGKILL);
}

void members_note(struct members *members, const struct event *event) {
    if (event->kind == EVENT_TASK_START)
        note_start(members, event->task);
    if (event->kind != EVENT_TASK_END)
        return;
    const struct task_end *end = &event->task_end;
    if (end->reason == TASK_DETACHED) // nothing may run unguarded
        kill(event->task->tid, SIGKILL);
    if (end->reason == TASK_SUPERSEDED)
        DENSE_AT(members->living, end->successor->slot)->tid = event->task->tid;
    *DENSE_AT(members->living, event->task->slot) = (struct member){};
}

bool members_include(const struct members *members, pid_t id) {
    return (size_t)id < members->ever.count && members->ever.items[id];
}

void members_kill(struct members *members) {
    members->doomed = true;
    for (size_t i = 0; i < members->living.count; i++)
        if (members->living.items[i].tid)
            kill(members->living.items[i].tid, SIGKILL);
}

size_t members_holding(const struct members *members, dev_t device, ino_t inode) {
    size_t count = 0;
    for (size_t i = 0; i < members->living.count; i++) {
        const struct member *member = &members->living.items[i];
        if (!member->tid || member->tid != member->pid)
            continue;
        AUTO_FREE char *path = xasprintf("/proc/%d/fd", member->pid);
        DIR *directory = opendir(path);
        struct stat status;
        for (const struct dirent *entry; directory && (entry = readdir(directory));)
            count += fstatat(dirfd(directory), entry->d_name, &status, 0) == 0 &&
                     status.st_dev == device && status.st_ino == inode;
        if (directory)
            closedir(directory);
    }
    return count;
}
