#include "tracer/wait.h"

#include "base/clock.h"
#include "tracer/threads.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sys/wait.h>
#include <utlist.h>

constexpr uint64_t POLL_NS = 150 * NS_PER_US;
constexpr uint64_t SHORTEST_SLICE_NS = 100 * NS_PER_US;
constexpr uint64_t DESCHEDULED_NS = 600 * NS_PER_US;
enum {
    MAX_PENALTY = 4096,
    GUESSES_PER_THREAD = 16, // before waitpid looks for the threads that took longer
};

// Since Linux 6.12 the task with the shorter time slice runs first when it wakes, for the same
// share of the CPU. The program waits for us at each stop.
void wait_shorten_slice(void) {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) ||
        attributes.policy != SCHED_OTHER)
        return;
    attributes.runtime = SHORTEST_SLICE_NS;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

// A thread that an injected delay holds would be found again by waitpid.
void wait_expect(struct thread *thread) {
    struct tracer *tracer = thread->tracer;
    if (tracer->engine == ENGINE_PTRACE && !tracer->config->injector &&
        HASH_COUNT(tracer->threads) > 1 && !thread->prev_stepping)
        DL_APPEND2(tracer->stepping, thread, prev_stepping, next_stepping);
}

static void stop_expecting(struct thread *thread) {
    if (thread->prev_stepping)
        DL_DELETE2(thread->tracer->stepping, thread, prev_stepping, next_stepping);
    thread->prev_stepping = nullptr;
}

// waitpid looks at every thread, and is a quarter of what a stop costs us. A thread that stands at
// a call can be asked directly, and resuming it discards its status.
static struct thread *guess_next(struct tracer *tracer) {
    for (struct thread *thread; tracer->polling.guesses_left && (thread = tracer->stepping);) {
        tracer->polling.guesses_left--;
        stop_expecting(thread);
        struct __ptrace_syscall_info *info = &thread->call_info;
        if (ptrace(PTRACE_GET_SYSCALL_INFO, thread->task.tid, sizeof *info, info) > 0 &&
            (info->op == PTRACE_SYSCALL_INFO_ENTRY || info->op == PTRACE_SYSCALL_INFO_EXIT)) {
            thread->status = W_STOPCODE(CALL_STOP_SIGNAL);
            thread->reaped_at = monotonic_ns();
            return thread;
        }
        info->op = PTRACE_SYSCALL_INFO_NONE;
    }
    return nullptr;
}

void wait_enqueue(struct thread *thread) {
    thread->has_status = true;
    if (!thread->prev)
        DL_APPEND(thread->tracer->queue, thread);
}

void wait_dequeue(struct thread *thread) {
    stop_expecting(thread);
    thread->has_status = false;
    if (thread->prev)
        DL_DELETE(thread->tracer->queue, thread);
    thread->prev = nullptr;
}

static uint64_t timeval_ns(struct timeval time) {
    return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_usec * NS_PER_US;
}

static void note_command_end(struct tracer *tracer, int status) {
    tracer->command_ended = true;
    tracer->end.status = status;
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    tracer->end.user_ns = timeval_ns(usage.ru_utime);
    tracer->end.system_ns = timeval_ns(usage.ru_stime);
    tracer->end.peak_resident_bytes = (uint64_t)usage.ru_maxrss * 1024;
}

static bool reap(struct tracer *tracer, int flags) {
    int status;
    pid_t tid = waitpid(-1, &status, __WALL | flags);
    if (tid <= 0) {
        tracer->no_children = tid < 0 && errno == ECHILD;
        return tid < 0 && errno == EINTR;
    }
    if (tid == tracer->command && !tracer->command_ended && !WIFSTOPPED(status))
        note_command_end(tracer, status);
    struct thread *thread = thread_find(tracer, tid);
    if (!thread && tid == tracer->command && !WIFSTOPPED(status))
        return true; // detached earlier
    if (!thread)
        thread = thread_add(tracer, tid);
    // A second status means that the thread was killed, which makes the first one moot.
    thread->status = status;
    thread->reaped_at = monotonic_ns();
    thread->has_status = true;
    if (thread->space)
        wait_enqueue(thread);
    return true;
}

// Waking a sleeping tracer costs more than a whole stop does, so it polls first. It yields to
// anything else that wants the CPU, and polls only while that keeps paying off.
static bool reap_soon(struct tracer *tracer) {
    struct polling *polling = &tracer->polling;

    if (polling->rounds_to_skip) {
        polling->rounds_to_skip--;
        return false;
    }
    uint64_t start = monotonic_ns();
    uint64_t waited = 0;
    bool found = false;
    while (waited < POLL_NS && !(found = reap(tracer, WNOHANG)) && !tracer->no_children) {
        sched_yield();
        waited = monotonic_ns() - start;
    }
    if (waited >= DESCHEDULED_NS)
        polling->penalty = MIN(4 * polling->penalty + 16, MAX_PENALTY);
    else if (!found)
        polling->penalty = MIN(polling->penalty + 1, MAX_PENALTY);
    else
        polling->penalty = polling->penalty * 3 / 4;
    polling->rounds_to_skip = found ? 0 : polling->penalty / 4;
    return found;
}

bool wait_poll(struct tracer *tracer) {
    bool found_all =
        !tracer->queue && reap_soon(tracer) && HASH_COUNT(tracer->threads) == 1 && tracer->queue;
    return found_all || wait_collect(tracer);
}

bool wait_collect(struct tracer *tracer) {
    // The kernel always looks in the same order, so taking one at a time would starve the rest.
    while (reap(tracer, WNOHANG) && HASH_COUNT(tracer->threads) > 1)
        ;
    tracer->polling.guesses_left = GUESSES_PER_THREAD * HASH_COUNT(tracer->threads);
    threads_adopt_orphans(tracer);
    return tracer->queue;
}

struct thread *wait_next(struct tracer *tracer) {
    struct thread *thread = tracer->queue;
    if (!thread)
        return guess_next(tracer);
    wait_dequeue(thread);
    return thread;
}

bool wait_for(struct thread *thread) {
    // Waiting for this thread alone could hang: a dead leader is reported after its siblings.
    while (!thread->has_status)
        if (!(reap_soon(thread->tracer) || reap(thread->tracer, 0)))
            return false;
    return true;
}
