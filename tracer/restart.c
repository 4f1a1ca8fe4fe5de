#include "tracer/restart.h"

#include "base/alloc.h"
#include "syscalls/call.h"
#include "tracer/arch/x86_64/registers.h"
#include "tracer/memory.h"

#include <errno.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <sys/time.h>

enum timeout_form { NO_TIMEOUT, MILLISECONDS, TIMESPEC, TIMESPEC64 };

struct timed_wait {
    enum syscall_id id;
    enum timeout_form form;
    uint8_t arg;
    int timeout_result;
};

static const struct timed_wait TIMED_WAITS[] = {
    {SYSCALL_epoll_wait, MILLISECONDS, 3, 0},
    {SYSCALL_epoll_pwait, MILLISECONDS, 3, 0},
    {SYSCALL_epoll_pwait2, TIMESPEC64, 3, 0},
    {SYSCALL_rt_sigtimedwait, TIMESPEC, 2, -EAGAIN},
    {SYSCALL_rt_sigtimedwait_time64, TIMESPEC64, 2, -EAGAIN},
    {SYSCALL_semop, NO_TIMEOUT, 0, 0},
    {SYSCALL_semtimedop, TIMESPEC, 3, -EAGAIN},
    {SYSCALL_semtimedop_time64, TIMESPEC64, 3, -EAGAIN},
    {SYSCALL_io_getevents, TIMESPEC, 4, 0},
};

static const struct timed_wait *find_timed_wait(enum syscall_id id) {
    for (size_t i = 0; i < COUNT_OF(TIMED_WAITS); i++)
        if (TIMED_WAITS[i].id == id)
            return &TIMED_WAITS[i];
    return nullptr;
}

bool is_timed_wait(enum syscall_id id) {
    return find_timed_wait(id);
}

static uint64_t span(uint64_t seconds, uint64_t nanoseconds) {
    return seconds > UINT32_MAX ? NEVER : seconds * NS_PER_S + nanoseconds;
}

static uint64_t argument_timeout(const struct thread *thread, const struct timed_wait *wait) {
    uint64_t argument = thread->call.args[wait->arg];
    if (wait->form == MILLISECONDS)
        return (int32_t)argument < 0 ? NEVER : (uint32_t)argument * NS_PER_MS;
    size_t word = wait->form == TIMESPEC && thread->call.abi == ABI_32 ? 4 : 8;
    uint64_t seconds = 0;
    uint32_t nanoseconds = 0;
    bool given = wait->form != NO_TIMEOUT && thread_peek(thread, argument, &seconds, word) &&
                 thread_peek(thread, argument + word, &nanoseconds, sizeof nanoseconds);
    return given ? span(seconds, nanoseconds) : NEVER;
}

// SO_RCVTIMEO and SO_SNDTIMEO make any call on a socket a timed wait.
static uint64_t socket_timeout(const struct thread *thread) {
    const struct call *call = &thread->call;
    AUTO_CLOSE int process = pidfd_open(thread->task.pid, 0);
    AUTO_CLOSE int socket = pidfd_getfd(process, (int)call->args[0], 0);
    bool sends = call->syscall->transfer.writes || call->syscall->id == SYSCALL_connect;
    struct timeval time = {};
    socklen_t size = sizeof time;
    getsockopt(socket, SOL_SOCKET, sends ? SO_SNDTIMEO : SO_RCVTIMEO, &time, &size);
    return timerisset(&time) ? span((uint64_t)time.tv_sec, (uint64_t)time.tv_usec * NS_PER_US)
                             : NEVER;
}

static void keep_timeout(struct thread *thread) {
    const struct timed_wait *wait = find_timed_wait(thread->call.syscall->id);
    uint64_t timeout = wait ? argument_timeout(thread, wait) : socket_timeout(thread);
    if (timeout == NEVER)
        return;
    int on_socket = thread->call.syscall->id == SYSCALL_connect ? -EINPROGRESS : -EAGAIN;
    thread->wait =
        (struct restarted_wait){.deadline = thread->call.start + timeout,
                                .timeout_result = wait ? wait->timeout_result : on_socket};
    tracer_wake_by(thread->tracer, thread->wait.deadline);
}

enum waker { WOKEN_BY_NOTHING, WOKEN_BY_IGNORED_SIGNAL, WOKEN_BY_SIGNAL };

static enum waker what_woke(const struct thread *thread, int signal, bool look_at_pending) {
    const uint64_t ignored_by_default =
        signal_bit(SIGCHLD) | signal_bit(SIGCONT) | signal_bit(SIGURG) | signal_bit(SIGWINCH);
    struct proc_status status;
    proc_read_status(thread->task.tid, &status);
    uint64_t signals = (signal ? signal_bit(signal) : 0) |
                       (look_at_pending ? status.pending & ~status.blocked : 0);
    if (signals & ~(status.ignored | (ignored_by_default & ~status.caught)))
        return WOKEN_BY_SIGNAL;
    return signals ? WOKEN_BY_IGNORED_SIGNAL : WOKEN_BY_NOTHING;
}

// Making these again after EINTR could repeat an effect.
static bool can_repeat(enum syscall_id id) {
    return id != SYSCALL_close && id != SYSCALL_rt_sigreturn && id != SYSCALL_sigreturn;
}

void restart_at_exit(struct thread *thread, int signal) {
    struct call *call = &thread->call;
    if (!can_repeat(call->syscall->id))
        return;
    if (thread->wait.expired) {
        call->result = thread->wait.timeout_result;
        return;
    }
    enum waker waker = what_woke(thread, signal, true);
    // Another thread can take the signal first. Otherwise, EINTR without one is the call's own
    // word.
    bool our_doing = thread->tracer->state == RUN_DETACHING ||
                     (is_timed_wait(call->syscall->id) && thread->space->users > 1);
    if (waker == WOKEN_BY_SIGNAL || (waker == WOKEN_BY_NOTHING && !our_doing))
        return;
    // The kernel turns this back into EINTR if a handler does run.
    call->result = -ERESTARTNOHAND;
    if (!thread->wait.deadline)
        keep_timeout(thread);
    // It acts on the code only on its way through signal delivery.
    if (!signal)
        ptrace(PTRACE_INTERRUPT, thread->task.tid, nullptr, nullptr);
}

// The call that a thread is on its way out of, at a signal or an interruption; null if none.
static const struct syscall *call_being_left(const struct thread *thread, int64_t *result,
                                             const struct call_watch **watch) {
    registers now;
    struct __ptrace_syscall_info info;
    if (!registers_read(thread->task.tid, &now) || now.REGISTER_NUMBER == NO_CALL)
        return nullptr;
    *result = (int32_t)now.REGISTER_RESULT;
    if ((*result != -EINTR && *result != -ERESTART_RESTARTBLOCK) ||
        ptrace(PTRACE_GET_SYSCALL_INFO, thread->task.tid, sizeof info, &info) <= 0)
        return nullptr;
    uint64_t number = now.REGISTER_NUMBER;
    enum abi abi = abi_of_call(info.arch, &number);
    if (abi != ABI_32)
        *result = (int64_t)now.REGISTER_RESULT;
    *watch = watch_lookup(thread->tracer->watch, abi, number);
    return syscall_by_number(abi, number);
}

static void repeat_unseen_call(struct thread *thread, int signal, bool attaching) {
    int64_t result;
    const struct call_watch *watch;
    const struct syscall *syscall = call_being_left(thread, &result, &watch);
    if (!syscall)
        return;
    if (result == -ERESTART_RESTARTBLOCK && syscall->id != SYSCALL_restart_syscall)
        thread->interrupted = syscall;
    bool seen = !attaching && (watch->tracked || thread->supervision == SUPERVISE_EVERY_CALL);
    if (result == -EINTR && !seen && can_repeat(syscall->id) &&
        what_woke(thread, signal, false) != WOKEN_BY_SIGNAL)
        REGISTER_SET(thread->task.tid, REGISTER_RESULT, -ERESTARTNOHAND);
}

void restart_at_signal(struct thread *thread, int signal) {
    if (thread->wait.deadline && signal && what_woke(thread, signal, false) == WOKEN_BY_SIGNAL)
        thread->wait = (struct restarted_wait){};
    repeat_unseen_call(thread, signal, false);
}

void restart_at_attach(struct thread *thread) {
    if (!thread->task.creator)
        repeat_unseen_call(thread, 0, true);
}

void restart_note_result(struct thread *thread) {
    const struct call *call = &thread->call;
    if (call->result == -ERESTART_RESTARTBLOCK && call->syscall->id != SYSCALL_restart_syscall)
        thread->interrupted = call->syscall;
    if (call->result != -ERESTARTNOHAND)
        thread->wait = (struct restarted_wait){};
}

void restart_check_deadline(struct thread *thread, uint64_t now) {
    if (!thread->wait.deadline)
        return;
    if (now >= thread->wait.deadline) {
        thread->wait.expired = true;
        // The thread may not be back in its call yet, so this repeats until the call has ended.
        thread->wait.deadline = now + 10 * NS_PER_MS;
        if (!thread->listening)
            ptrace(PTRACE_INTERRUPT, thread->task.tid, nullptr, nullptr);
    }
    tracer_wake_by(thread->tracer, thread->wait.deadline);
}
