#include "tracer/report.h"

#include "base/clock.h"
#include "base/diag.h"
#include "tracer/arch/x86_64/registers.h"
#include "tracer/memory.h"
#include "tracer/patch/slots.h"
#include "tracer/restart.h"
#include "tracer/unwind.h"

void report_task(struct thread *thread, enum event_kind kind) {
    report(thread->tracer, &(struct event){.kind = kind, .task = &thread->task});
}

void report_signal(struct thread *thread, int number, const siginfo_t *info) {
    registers now;
    if (thread->starting || !registers_read(thread->task.tid, &now))
        return;
    struct event event = {
        .kind = info ? EVENT_SIGNAL : EVENT_GROUP_STOP,
        .task = &thread->task,
        .signal = {number, info, now.REGISTER_ADDRESS, unwind_stopped(thread), nullptr},
    };
    report(thread->tracer, &event);
}

void report_flush(struct tracer *tracer) {
    if (tracer->unflushed_since && !sink_flush(tracer->sink))
        tracer->must_end = true;
    tracer->unflushed_since = 0;
    slots_note_output(tracer);
}

void call_begin(struct thread *thread, enum abi abi, uint64_t number, uint64_t address,
                uint64_t time) {
    struct call *call = &thread->call;
    call->syscall = syscall_by_number(abi, number);
    call->abi = abi;
    call->outcome = CALL_PENDING;
    call->number = number;
    call->result = 0;
    call->start = report_time(thread->tracer, time);
    call->duration = 0;
    call->address = address;
    call->announced = false;
    call->tampering = 0;
    if (call->syscall->id != SYSCALL_restart_syscall)
        thread->interrupted = nullptr;
    call->resumes = thread->interrupted;
    call->stack = nullptr;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        call->memory[phase].size = 0;
        call->descriptors[phase].count = 0;
    }
}

void call_suspend(struct thread *thread) {
    struct call *call = &thread->call;
    call->outcome = CALL_UNFINISHED;
    if (thread->suspended_count < MAX_SUSPENDED_CALLS)
        thread->suspended[thread->suspended_count++] =
            (struct suspended_call){call->number, call->address, call->announced};
}

static bool resumes_suspended_call(struct thread *thread) {
    const struct suspended_call *latest = &thread->suspended[thread->suspended_count - 1];
    if (latest->number != thread->call.number || latest->address != thread->call.address)
        return false;
    thread->call.announced = latest->announced;
    thread->suspended_count--;
    return true;
}

void call_entered(struct thread *thread, struct fault *fault) {
    bool seen_before = UNLIKELY(thread->suspended_count) && resumes_suspended_call(thread);
    if (thread->descriptors)
        descriptors_enter(thread->descriptors, &thread->call);
    struct injector *injector = thread->tracer->config->injector;
    if (injector && watch_of(thread)->injected && !seen_before && !thread->starting)
        injector->decide(injector, &thread->call, fault ? fault : &(struct fault){});
}

static void report_call(struct thread *thread, enum event_kind kind, uint64_t time) {
    struct event event;
    event.kind = kind;
    event.time = time;
    event.task = &thread->task;
    event.call = &thread->call;
    report(thread->tracer, &event);
}

void call_announce(struct thread *thread) {
    if (thread->call.announced || !watch_of(thread)->reported)
        return;
    report_call(thread, EVENT_CALL_ENTRY, thread->call.start);
    thread->call.announced = true;
}

void call_returned(struct thread *thread, uint64_t time, struct exit_evidence evidence) {
    struct call *call = &thread->call;
    call->outcome = CALL_RETURNED;
    if (UNLIKELY(thread->wait.deadline || call->result == -ERESTART_RESTARTBLOCK))
        restart_note_result(thread);
    if (thread->descriptors)
        descriptors_exit(thread->descriptors, call, evidence);
    if (!watch_of(thread)->reported)
        return;
    report_call(thread, EVENT_CALL, time);
    struct tracer *tracer = thread->tracer;
    if (UNLIKELY(tracer->config->call_limit)) {
        tracer->must_end |= ++tracer->reported_calls == tracer->config->call_limit;
        report_flush(tracer); // a sink that selects calls keeps its own count
    }
}

void call_returned_at_stop(struct thread *thread) {
    thread->call.outcome = CALL_RETURNED;
    memory_capture(thread, PHASE_EXIT, 0);
    call_returned(thread, 0, (struct exit_evidence){.stopped = true});
}

void call_abandon(struct thread *thread, enum call_outcome outcome) {
    struct call *call = &thread->call;
    if (call->outcome != CALL_PENDING)
        return;
    uint64_t now = thread->tracer->latest_time;
    call->outcome = outcome;
    call->duration = now - call->start;
    if (watch_of(thread)->reported)
        report_call(thread, EVENT_CALL, now);
}

void explain(const struct thread *thread, enum limitation limitation) {
    static const char *const messages[] = {
        [LIMIT_SECOND_TRACER] = "cannot use ptrace while it is traced; try --no-follow, or for "
                                "LeakSanitizer ASAN_OPTIONS=detect_leaks=0",
        [LIMIT_PRIVILEGES] = "runs without its setuid, setgid or file capabilities while it is "
                             "traced; run trapline as root, with -u USER",
        [LIMIT_STRICT_MODE] =
            "cannot enter seccomp strict mode under trapline's filter; use --engine=ptrace",
        [LIMIT_RING_DAMAGED] = "overwrote trapline's buffer, so some of its calls may be missing; "
                               "use --engine=seccomp",
    };
    struct tracer *tracer = thread->tracer;
    bool wanted = tracer->config->explain || limitation == LIMIT_RING_DAMAGED;
    if (!wanted || tracer->explained & 1U << limitation)
        return;
    tracer->explained |= 1U << limitation;
    report_flush(tracer);
    diag("%s (%d) %s", thread->task.name, thread->task.tid, messages[limitation]);
}
