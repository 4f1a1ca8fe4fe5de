#include "tracer/guards.h"

#include "tracer/arch/x86_64/stop_rules.h"
#include "tracer/edits.h"
#include "tracer/memory.h"
#include "tracer/patch/dispatch.h"
#include "tracer/patch/faults.h"
#include "tracer/patch/heat.h"
#include "tracer/patch/patches.h"
#include "tracer/patch/slots.h"
#include "tracer/report.h"
#include "tracer/threads.h"
#include "tracer/unwind.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

uint64_t clone_flags_of(const struct thread *thread) {
    const struct call *call = &thread->call;
    uint64_t flags = 0;
    if (call->syscall->id == SYSCALL_vfork)
        flags = CLONE_VM | CLONE_VFORK;
    else if (call->syscall->id == SYSCALL_clone)
        flags = (uint32_t)call->args[0];
    else if (call->syscall->id == SYSCALL_clone3)
        thread_peek(thread, call->args[0], &flags, sizeof flags);
    return flags;
}

static bool enter_clone(struct thread *thread) {
    uint64_t flags = clone_flags_of(thread);
    thread->stop.creates_task = true;
    thread->stop.clone_flags = flags;
    // An untraced child would keep the filter, and its calls would fail.
    if (!(flags & CLONE_UNTRACED) || !thread->tracer->config->follow)
        return true;
    flags &= ~(uint64_t)CLONE_UNTRACED;
    if (thread->call.syscall->id == SYSCALL_clone)
        edit_argument(thread, 0, flags);
    else
        edit_memory(thread, thread->call.args[0], flags, sizeof flags);
    return true;
}

// Another filter can outrank ours and hide a call, and may forbid the recorder's own calls.
static void expect_foreign_filter(struct thread *thread, bool whole_process) {
    FOR_EACH_THREAD(thread->tracer, other)
        if (other == thread || (whole_process && other->task.pid == thread->task.pid)) {
            if (other != thread && other->supervision != SUPERVISE_EVERY_CALL)
                thread_interrupt(other);
            other->supervision = SUPERVISE_EVERY_CALL;
            other->foreign_filter = true;
        }
}

static bool is_strict_mode_request(const struct call *call) {
    if (call->syscall->id == SYSCALL_prctl)
        return (uint32_t)call->args[0] == PR_SET_SECCOMP && call->args[1] == SECCOMP_MODE_STRICT;
    // With flags it is only a probe, which libseccomp makes.
    return (uint32_t)call->args[0] == SECCOMP_SET_MODE_STRICT && !call->args[1] && !call->args[2];
}

static bool enter_prctl(struct thread *thread) {
    const uint64_t *args = thread->call.args;
    switch ((uint32_t)args[0]) {
    case PR_SET_SECCOMP:
        if (args[1] == SECCOMP_MODE_FILTER ? args[2] != 0 : !thread->tracer->has_filter)
            expect_foreign_filter(thread, false);
        return true;
    case PR_SET_DUMPABLE: // its mappings may be out of reach afterwards
        if (thread->space->code)
            code_map_read(thread->space->code, thread->task.tid);
        return false;
    case PR_SET_TSC:
        thread->recorder.barred = true;
        return false;
    case PR_SET_SYSCALL_USER_DISPATCH: // the program tells its calls apart by their addresses
        patches_remove(thread, 0, UINT64_MAX);
        thread->space->patches.refused = thread->recorder.barred = true;
        thread->recorder.dispatches = false;
        return false;
    default:
        return (uint32_t)args[0] == PR_SET_NAME || (uint32_t)args[0] == PR_GET_SECCOMP;
    }
}

static bool enter_arch_prctl(struct thread *thread) {
    uint32_t code = (uint32_t)thread->call.args[0];
    // Taking a thread out of the recorder would unbalance its shadow stack.
    if (code == ARCH_ENABLE_SHADOW_STACK)
        return true;
    // The program sees and sets its own %gs, not ours.
    thread->recorder.paused = code == ARCH_GET_GS || code == ARCH_SET_GS;
    return thread->recorder.paused;
}

bool guard_entry(struct thread *thread) {
    const uint64_t *args = thread->call.args;
    faults_note_call(thread);
    switch (thread->call.syscall->id) {
    case SYSCALL_clone:
    case SYSCALL_clone3:
    case SYSCALL_fork:
    case SYSCALL_vfork:
        return enter_clone(thread);
    case SYSCALL_exit: // another thread may have renamed this one through /proc
        if (!thread->tracer->config->only_counts)
            thread_read_name(thread);
        return true;
    case SYSCALL_seccomp:
        if ((uint32_t)args[0] == SECCOMP_SET_MODE_FILTER && args[2])
            expect_foreign_filter(thread, args[1] & SECCOMP_FILTER_FLAG_TSYNC);
        return true;
    case SYSCALL_prctl:
        return enter_prctl(thread);
    case SYSCALL_arch_prctl:
        return enter_arch_prctl(thread);
    case SYSCALL_mprotect:
    case SYSCALL_pkey_mprotect:
        if (args[2] & PROT_WRITE)
            patches_remove(thread, args[0], args[0] + args[1]);
        return false;
    case SYSCALL_rt_sigaction:
        if ((uint32_t)args[0] == SIGSYS && args[1])
            dispatch_expect_new_action(thread);
        return true;
    case SYSCALL_execve:
    case SYSCALL_execveat:
        return thread->starting;
    default:
        return watch_rule_matches(thread->tracer->watch, &thread->call);
    }
}

static void leave_filesystem_view(const struct thread *thread) {
    // The root is usually shared with the other threads, and pivot_root moves every process.
    bool everyone = thread->call.syscall->id == SYSCALL_pivot_root;
    FOR_EACH_THREAD(thread->tracer, other)
        if (everyone || other->task.pid == thread->task.pid) {
            other->view_differs = true;
            if (other->recorder.has_slot)
                slot_of(other)->descriptor_folder[0] = '\0';
        }
}

static void exit_prctl(struct thread *thread) {
    struct call *call = &thread->call;
    if ((uint32_t)call->args[0] == PR_SET_NAME)
        thread_read_name(thread);
    if ((uint32_t)call->args[0] == PR_GET_SECCOMP && !thread->foreign_filter && call->result > 0)
        call->result = SECCOMP_MODE_DISABLED;
}

void guard_exit(struct thread *thread) {
    const struct call *call = &thread->call;
    const uint64_t *args = call->args;
    bool failed = call->result < 0 && call->result >= -MAX_ERRNO;
    switch (call->syscall->id) {
    case SYSCALL_mmap:
    case SYSCALL_mmap2:
        if (!failed && args[2] & PROT_EXEC) {
            unwind_forget(thread);
            heat_note_mapping(thread);
        }
        break;
    case SYSCALL_prctl:
        exit_prctl(thread);
        [[fallthrough]];
    case SYSCALL_seccomp:
        if (failed && thread->tracer->has_filter && is_strict_mode_request(call))
            explain(thread, LIMIT_STRICT_MODE);
        break;
    case SYSCALL_arch_prctl:
        thread->recorder.barred |= !failed && (uint32_t)args[0] == ARCH_ENABLE_SHADOW_STACK;
        thread->recorder.paused = false;
        break;
    case SYSCALL_ptrace:
        if (call->result == -EPERM && thread->tracer->config->follow &&
            (args[0] == PTRACE_TRACEME || args[0] == PTRACE_ATTACH || args[0] == PTRACE_SEIZE))
            explain(thread, LIMIT_SECOND_TRACER);
        break;
    case SYSCALL_rt_sigaction:
        if ((uint32_t)args[0] == SIGSYS && args[1])
            dispatch_read_action(thread);
        break;
    case SYSCALL_unshare:
    case SYSCALL_chroot:
    case SYSCALL_pivot_root:
    case SYSCALL_setns:
        if (!failed && watch_rule_matches(thread->tracer->watch, call))
            leave_filesystem_view(thread);
        break;
    default:
        break;
    }
}

void guard_new_image(struct thread *thread) {
    if (geteuid() == 0 || !thread->tracer->config->explain || !proc_is_ours())
        return;
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/exe", thread->task.tid);
    struct stat file;
    if (stat(path, &file))
        return;
    if ((file.st_mode & S_ISUID && file.st_uid != geteuid()) ||
        (file.st_mode & S_ISGID && file.st_gid != getegid()) ||
        getxattr(path, "security.capability", nullptr, 0) > 0)
        explain(thread, LIMIT_PRIVILEGES);
}
