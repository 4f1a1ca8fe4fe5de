#include "tracer/job.h"

#include "tracer/report.h"
#include "tracer/threads.h"

#include <unistd.h>

static bool is_terminal_stop(int number) {
    return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

static void signal_front(const struct tracer *tracer, int number) {
    if (tracer->link->front == getppid())
        kill(tracer->link->front, number);
}

static void stop_front(struct tracer *tracer, int number) {
    tracer->stop_request = 0;
    if (number == SIGTSTP && tracer->config->ignore_terminal_stop)
        return;
    report_flush(tracer);
    tracer->front_stopped = true;
    tracer->link->stop_signal = number;
    signal_front(tracer, SIGCHLD);
}

void job_note_signal(struct tracer *tracer, int number) {
    if (!is_terminal_stop(number))
        return;
    const struct thread *command = thread_find(tracer, tracer->command);
    // Its own stop may have come first: by this signal, or by a handler's SIGSTOP.
    if (!command || (command->listening && !tracer->front_stopped))
        stop_front(tracer, number);
    else if (!command->listening)
        tracer->stop_request = number;
}

void job_note_group_stop(const struct thread *thread, int number) {
    struct tracer *tracer = thread->tracer;
    // A handler may answer Ctrl-Z with SIGSTOP. Otherwise that is between the sender and the
    // command.
    int mirrored = is_terminal_stop(number) ? number : tracer->stop_request;
    if (thread->task.tid == tracer->command && mirrored)
        stop_front(tracer, mirrored);
}

void job_resume_front(struct tracer *tracer) {
    tracer->front_stopped = false;
    if (atomic_exchange(&tracer->link->stop_signal, 0))
        signal_front(tracer, SIGCONT);
}
