#include "tracer/patch/dispatch.h"

#include "tracer/arch/x86_64/registers.h"
#include "tracer/memory.h"
#include "tracer/patch/image.h"
#include "tracer/patch/slots.h"
#include "tracer/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// From Linux 6.4.
enum { PTRACE_SET_DISPATCH = 0x4210, SIGSYS_FROM_DISPATCH = 2 };

struct dispatch_config {
    uint64_t mode, selector, offset, length;
};

static bool set_armed(struct thread *thread, bool armed) {
    struct dispatch_config config = {.mode = PR_SYS_DISPATCH_OFF};
    if (armed)
        config = (struct dispatch_config){PR_SYS_DISPATCH_ON, 0, RECORDER_BASE + GATE_START,
                                          GATE_END - GATE_START};
    if (syscall(SYS_ptrace, PTRACE_SET_DISPATCH, thread->task.tid, sizeof config, &config))
        return false;
    thread->recorder.armed = armed;
    thread->recorder.dispatches |= armed;
    return true;
}

void dispatch_replace_filter(struct thread *thread) {
    struct tracer *tracer = thread->tracer;
    tracer->has_filter = false;
    bool usable =
        tracer->engine == ENGINE_PATCH && tracer->inherited_filter && set_armed(thread, false);
    thread->supervision = usable ? SUPERVISE_DISPATCH : SUPERVISE_EVERY_CALL;
    if (!usable)
        tracer->engine = ENGINE_PTRACE;
}

// Only a call that kills or traps matters here. One that fails is dealt with where it is made.
[[noreturn]] static void rehearse(void) {
    prctl(PR_SET_DUMPABLE, 0);
    char text[8];
    struct stat status;
    int fd = memfd_create("trapline", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *code = mmap(nullptr, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(code, 1, MADV_DONTFORK);
    madvise(code, 1, MADV_DONTDUMP);
    syscall(SYS_mremap, code, 1, 1, 0);
    syscall(SYS_getpid);
    syscall(SYS_fstat, fd, &status);
    syscall(SYS_readlink, "/", text, sizeof text);
    syscall(SYS_rt_sigprocmask, -1, text, nullptr, sizeof text);
    close(fd);
    _exit(EXIT_SUCCESS);
}

[[noreturn]] static void rehearse_endpoints(void) {
    syscall(SYS_getsockname, -1, nullptr, nullptr);
    syscall(SYS_getsockopt, -1, SOL_SOCKET, SO_PROTOCOL, nullptr, nullptr);
    rehearse();
}

bool dispatch_allows_recorder(struct tracer *tracer) {
    enum preflight *preflight = &tracer->fast.preflight;
    if (tracer->inherited_filter && *preflight == PREFLIGHT_NOT_RUN) {
        pid_t child = fork();
        if (child == 0)
            tracer->config->detail.endpoints ? rehearse_endpoints() : rehearse();
        int status;
        bool passed = child > 0 && waitpid(child, &status, 0) == child && status == 0;
        *preflight = passed ? PREFLIGHT_PASSED : PREFLIGHT_FAILED;
    }
    return *preflight != PREFLIGHT_FAILED;
}

static uint64_t read_mask(const struct thread *thread) {
    uint64_t mask = 0;
    ptrace(PTRACE_GETSIGMASK, thread->task.tid, sizeof mask, &mask);
    return mask;
}

// The recorder changes the mask without a stop.
static void follow_recorder(struct thread *thread) {
    if (thread->recorder.armed && thread->recorder.has_slot)
        thread->recorder.sigsys_blocked = slot_of(thread)->blocks_sigsys;
}

// Then it may have been taken out before it could note the new mask.
static bool was_changing_mask(const struct thread *thread) {
    return thread->recorder.found_at == POSITION_AFTER_GATE &&
           slot_of(thread)->saved.number == SYS_rt_sigprocmask;
}

bool dispatch_prepare(struct thread *thread, int signal) {
    struct thread_recorder *recorder = &thread->recorder;
    // A handler runs with a mask of its own, which we see at its first call.
    recorder->must_step |= signal != 0;
    bool safe = thread->supervision == SUPERVISE_DISPATCH && recorder->has_slot &&
                !recorder->must_step && !recorder->paused && !recorder->barred &&
                !recorder->damaged && !thread->stop.active && recorder->sigsys != SIGSYS_IGNORED;
    follow_recorder(thread);
    if (safe && (!recorder->armed || was_changing_mask(thread)))
        recorder->sigsys_blocked = read_mask(thread) & signal_bit(SIGSYS);
    safe &= recorder->sigsys == SIGSYS_DEFAULT || !recorder->sigsys_blocked;
    if (safe) {
        slot_of(thread)->blocks_sigsys = recorder->sigsys_blocked;
        slot_of(thread)->catches_sigsys = recorder->sigsys == SIGSYS_CAUGHT;
    }
    if (safe != recorder->armed)
        set_armed(thread, safe);
    return recorder->armed;
}

bool dispatch_take_signal(struct thread *thread, const siginfo_t *info) {
    struct thread_recorder *recorder = &thread->recorder;
    if (!recorder->dispatches || info->si_signo != SIGSYS || info->si_code != SIGSYS_FROM_DISPATCH)
        return false;
    follow_recorder(thread);
    if (recorder->sigsys_blocked) { // the kernel has unblocked it
        uint64_t mask = read_mask(thread) | signal_bit(SIGSYS);
        ptrace(PTRACE_SETSIGMASK, thread->task.tid, sizeof mask, &mask);
    }
    registers now;
    if (!is_trap((uint64_t)info->si_call_addr) && registers_read(thread->task.tid, &now)) {
        registers_rewind(&now);
        registers_write(thread->task.tid, &now);
        recorder->must_step = true;
    }
    return true;
}

void dispatch_expect_new_action(struct thread *thread) {
    FOR_EACH_THREAD(thread->tracer, other)
        if (other->task.pid == thread->task.pid && other->supervision == SUPERVISE_DISPATCH) {
            other->recorder.sigsys = SIGSYS_IGNORED;
            if (other->recorder.armed)
                thread_interrupt(other);
        }
}

void dispatch_read_action(struct thread *thread) {
    struct proc_status status;
    if (thread->supervision != SUPERVISE_DISPATCH || !proc_read_status(thread->task.tid, &status))
        return;
    enum sigsys_action action = status.caught & signal_bit(SIGSYS) ? SIGSYS_CAUGHT : SIGSYS_DEFAULT;
    FOR_EACH_THREAD(thread->tracer, other)
        if (other->task.pid == thread->task.pid)
            other->recorder.sigsys = status.ignored & signal_bit(SIGSYS) ? SIGSYS_IGNORED : action;
}

void dispatch_note_exec(struct thread *thread) {
    if (thread->starting || thread->recorder.sigsys != SIGSYS_DEFAULT)
        dispatch_read_action(thread);
}
