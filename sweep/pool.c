#include "sweep/pool.h"

#include "base/alloc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static sigset_t caught;
static volatile sig_atomic_t interruption;

static void note_signal(int number) {
    interruption = number;
}

void pool_catch_signals(void) {
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction before;
        sigaction(ending_signals[i], nullptr, &before);
        if (before.sa_handler == SIG_IGN)
            continue;
        sigaddset(&caught, ending_signals[i]);
        sigaction(ending_signals[i], &(struct sigaction){.sa_handler = note_signal}, nullptr);
    }
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

int pool_release_signals(void) {
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (sigismember(&caught, ending_signals[i]))
            signal(ending_signals[i], SIG_DFL);
    return interruption;
}

struct worker {
    pid_t pid; // 0 if idle
    size_t job;
    struct work_report report;
};

static bool start(struct batch *batch, struct worker *worker, size_t job, const sigset_t *mask,
                  struct error *error) {
    *worker = (struct worker){.job = job};
    pid_t pid = fork();
    if (pid == 0) {
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        pool_release_signals();
        sigprocmask(SIG_SETMASK, mask, nullptr);
        batch->work(batch, job, &worker->report);
        worker->report.complete = true;
        _exit(EXIT_SUCCESS);
    }
    worker->pid = MAX(pid, 0);
    return pid > 0 || fail(error, "cannot start a run: %s", strerror(errno));
}

static void reap_group(pid_t group) {
    while (group && waitpid(-group, nullptr, 0) > 0)
        ;
}

// The tracer is in the worker's group, and its death kills all that it traces.
static void abandon(const struct worker *worker) {
    kill(worker->pid, SIGKILL);
    kill(-worker->pid, SIGKILL);
    waitpid(worker->pid, nullptr, 0);
    reap_group(worker->pid);
    reap_group(worker->report.outcome.command);
}

// Returns a worker that has ended, or null after a signal.
static struct worker *await_worker(struct worker *workers, size_t width, const sigset_t *signals) {
    while (!interruption) {
        pid_t pid = waitpid(-1, nullptr, WNOHANG);
        for (size_t i = 0; pid > 0 && i < width; i++)
            if (workers[i].pid == pid)
                return &workers[i];
        int number = sigtimedwait(signals, nullptr, pid > 0 ? &(struct timespec){} : nullptr);
        if (number > 0 && number != SIGCHLD)
            interruption = number;
    }
    return nullptr;
}

static bool run_jobs(struct batch *batch, struct worker *workers, const sigset_t *signals,
                     const sigset_t *mask, struct error *error) {
    size_t started = 0;
    for (size_t done = 0; done < batch->count; done++) {
        for (size_t i = 0; i < batch->width && started < batch->count; i++)
            if (!workers[i].pid && !start(batch, &workers[i], started++, mask, error))
                return false;
        struct worker *worker = await_worker(workers, batch->width, signals);
        if (!worker)
            return false;
        worker->pid = 0;
        if (!batch->collect(batch, worker->job, &worker->report))
            return false;
    }
    return true;
}

bool pool_run(struct batch *batch, struct error *error) {
    size_t size = batch->width * sizeof(struct worker);
    struct worker *workers =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (workers == MAP_FAILED)
        return fail(error, "cannot start a run: %s", strerror(errno));
    sigset_t signals = caught;
    sigset_t mask;
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, &mask);
    bool done = run_jobs(batch, workers, &signals, &mask, error);
    for (size_t i = 0; i < batch->width; i++)
        if (workers[i].pid)
            abandon(&workers[i]);
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    munmap(workers, size);
    return done;
}
