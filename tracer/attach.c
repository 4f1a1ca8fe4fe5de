#include "tracer/attach.h"

#include "base/alloc.h"
#include "base/diag.h"
#include "tracer/memory.h"
#include "tracer/threads.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <unistd.h>

static bool seize(struct tracer *tracer, pid_t tid) {
    const struct tracer_config *config = tracer->config;
    long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC;
    if (config->follow)
        options |= PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK;
    if (tracer->has_filter)
        options |= PTRACE_O_TRACESECCOMP;
    if (config->kill_on_exit || tracer->engine != ENGINE_PTRACE)
        options |= PTRACE_O_EXITKILL;
    if (ptrace(PTRACE_SEIZE, tid, nullptr, options))
        return false;
    thread_add(tracer, tid)->wanted = true;
    return true;
}

static int yama_scope(void) {
    AUTO_CLOSE int fd = open("/proc/sys/kernel/yama/ptrace_scope", O_RDONLY | O_CLOEXEC);
    char digit;
    return read(fd, &digit, 1) == 1 ? digit - '0' : 0;
}

static char *why_refused(const struct tracer *tracer, pid_t pid, int error, bool is_child) {
    struct proc_status status;
    proc_read_status(pid, &status);
    int scope = yama_scope();
    if (error != EPERM && error != EACCES && error != ENOSYS)
        return xstrdup(strerror(error));
    if (status.tracer)
        return xasprintf("process %d is already tracing it", status.tracer);
    if (status.zombie)
        return xstrdup("it has exited");
    if (status.pid && status.uid != geteuid() && geteuid() != 0)
        return xasprintf("it belongs to user %u; run trapline as that user or as root", status.uid);
    if (scope == 3)
        return xstrdup("Yama forbids all tracing until the next boot (kernel.yama.ptrace_scope=3)");
    if (scope > is_child)
        return xasprintf("Yama forbids it (kernel.yama.ptrace_scope=%d); run trapline as root, or "
                         "set that to 0",
                         scope);
    if (tracer->inherited_filter)
        return xstrdup("the container's seccomp policy or capabilities forbid it; allow ptrace, as "
                       "with docker run --cap-add=SYS_PTRACE");
    return xstrdup("it is privileged, not dumpable or a kernel thread, or a security module or the "
                   "container's policy forbids it; root with CAP_SYS_PTRACE may succeed");
}

// Threads may start while the list is read, so it is read until it holds no new one.
static size_t seize_threads(struct tracer *tracer, pid_t pid) {
    DIR *directory = fdopendir(proc_open(pid, "task", O_RDONLY | O_DIRECTORY));
    if (!directory)
        return 0;
    size_t count = 0;
    for (size_t before = SIZE_MAX; before != count; rewinddir(directory)) {
        before = count;
        for (const struct dirent *entry; (entry = readdir(directory));) {
            pid_t tid = (pid_t)strtol(entry->d_name, nullptr, 10);
            count += tid > 0 && !thread_find(tracer, tid) && seize(tracer, tid);
        }
    }
    closedir(directory);
    return count;
}

bool attach_process(struct tracer *tracer, pid_t pid) {
    bool seized = thread_find(tracer, pid) || seize(tracer, pid);
    int error = errno;
    // A leader that has exited cannot be seized, but its threads can.
    if (tracer->config->follow && seize_threads(tracer, pid))
        seized = true;
    if (!seized) {
        AUTO_FREE char *why = why_refused(tracer, pid, error, false);
        diag("cannot attach to process %d: %s", pid, why);
    }
    return seized;
}

bool attach_command(struct tracer *tracer, pid_t pid) {
    if (seize(tracer, pid))
        return true;
    AUTO_FREE char *why = why_refused(tracer, pid, errno, true);
    diag("cannot trace %s: %s", tracer->config->program, why);
    return false;
}
