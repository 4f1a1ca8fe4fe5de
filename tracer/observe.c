#include "tracer/observe.h"

#include "base/diag.h"
#include "tracer/memory.h"
#include "tracer/report.h"
#include "tracer/threads.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

// Field numbers in proc_pid_stat(5).
enum { STAT_NAME = 2, STAT_USER_TIME = 14, STAT_SYSTEM_TIME = 15, STAT_RESIDENT_PAGES = 24 };

static uint64_t stat_field(const char *text, int number) {
    const char *at = strrchr(text, ')');
    for (int field = STAT_NAME; at && field < number; field++)
        at = strchr(at + 1, ' ');
    return at ? strtoull(at, nullptr, 10) : 0;
}

static void sample(struct thread *thread) {
    char name[32];
    char text[1024];
    snprintf(name, sizeof name, "task/%d/stat", thread->task.tid);
    if (!proc_read(thread->task.pid, name, text, sizeof text))
        return;
    thread_read_name(thread);
    const uint64_t tick_ns = NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK);
    bool in_call = thread->call.outcome == CALL_PENDING && watch_of(thread)->reported;
    struct event event = {.kind = EVENT_TASK_SAMPLE, .task = &thread->task};
    event.sample = (struct task_sample){
        .user_ns = stat_field(text, STAT_USER_TIME) * tick_ns,
        .system_ns = stat_field(text, STAT_SYSTEM_TIME) * tick_ns,
        .resident_bytes = stat_field(text, STAT_RESIDENT_PAGES) * (uint64_t)getpagesize(),
        .call = in_call ? &thread->call : nullptr,
    };
    report(thread->tracer, &event);
}

void observe_tasks(struct tracer *tracer) {
    FOR_EACH_THREAD(tracer, thread)
        if (thread->space)
            sample(thread);
    report(tracer, &(struct event){.kind = EVENT_TICK});
    report_flush(tracer);
}

void observe_daemons(struct tracer *tracer) {
    enum { MOST_NAMED = 5 };
    AUTO_BUFFER struct buffer names = {};
    size_t count = 0;
    FOR_EACH_THREAD(tracer, thread)
        if (thread->task.tid == thread->task.pid && count++ < MOST_NAMED)
            buffer_printf(&names, "%s%s (%d)", count > 1 ? ", " : "", thread->task.name,
                          thread->task.pid);
    if (count > MOST_NAMED)
        buffer_printf(&names, " and %zu more", count - MOST_NAMED);
    report_flush(tracer);
    diag("the command has ended; waiting for %s. Ctrl-C returns and leaves %s running",
         buffer_text(&names), count > 1 ? "them" : "it");
}

void observe_statistics(const struct tracer *tracer) {
    static const char *const engines[] = {
        [ENGINE_PTRACE] = "ptrace", [ENGINE_SECCOMP] = "seccomp", [ENGINE_PATCH] = "patch"};
    static const char *const reasons[STOP_REASON_COUNT] = {
        [STOP_ENGINE] = "the recorder is off for this engine, ABI or process",
        [STOP_SUPERVISED] = "the tracer must see this call",
        [STOP_COLD] = "the site or thread was not hot yet",
        [STOP_UNPATCHABLE] = "the site cannot be patched",
        [STOP_ARGUMENTS] = "the arguments are too large or too deep to record",
        [STOP_BAD_POINTER] = "the recorder met its first bad pointer",
        [STOP_ON_RETURN] = "it ended with a signal, or with results that cannot be recorded",
        [STOP_RING_FULL] = "the ring was full",
        [STOP_INJECTION] = "an injection rule might apply",
        [STOP_STACK] = "the stack had a frame that the recorder cannot unwind yet",
        [STOP_ORDER] = "it writes to the same file as the trace",
    };
    const struct statistics *statistics = &tracer->statistics;
    uint64_t stopped = 0;
    for (size_t i = 0; i < STOP_REASON_COUNT; i++)
        stopped += statistics->stopped[i];
    diag("engine: %s%s", engines[tracer->engine],
         tracer->inherited_filter && tracer->command ? " (under an inherited seccomp filter)" : "");
    diag("calls: %" PRIu64 " recorded, %" PRIu64 " stopped", statistics->recorded, stopped);
    for (size_t i = 0; i < STOP_REASON_COUNT; i++)
        if (statistics->stopped[i])
            diag("  %" PRIu64 " stopped: %s", statistics->stopped[i], reasons[i]);
    if (statistics->patched_sites)
        diag("sites patched: %" PRIu64, statistics->patched_sites);
}
