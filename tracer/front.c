// The front process: it stands in for the command towards the shell, so that the tracer is free to
// outlive it.
#include "base/diag.h"
#include "tracer/inherited.h"
#include "tracer/launch.h"
#include "tracer/link.h"
#include "tracer/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int FAILED = W_EXITCODE(EXIT_FAILURE, 0);

void link_signals(sigset_t *set) {
    sigfillset(set);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(set, faults[i]);
}

// Lets a blocked signal take effect, unless `wanted` no longer names it. A SIGCONT that comes after
// that check cancels it.
static void act_on(int number, const _Atomic int *wanted) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    if (wanted && *wanted != number)
        sigtimedwait(&only, nullptr, &(struct timespec){});
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
    sigprocmask(SIG_BLOCK, &only, nullptr);
}

static int await_verdict(struct link *link, pid_t tracer) {
    sigset_t signals;
    link_signals(&signals);
    while (!link->lingering) {
        int status;
        if (waitpid(tracer, &status, WNOHANG) == tracer) {
            if (link->decided && status == 0)
                break;
            if (WIFSIGNALED(status))
                diag("the tracer died: %s", strsignal(WTERMSIG(status)));
            return FAILED;
        }
        siginfo_t info;
        int number = sigwaitinfo(&signals, &info);
        int stop = link->stop_signal;
        if (number == SIGCHLD && stop) {
            act_on(stop, &link->stop_signal);
            link->stop_signal = 0;
        }
        if (number < 0 || number == SIGCHLD || info.si_pid == tracer)
            continue;
        link->received |= signal_bit(number);
        kill(tracer, SIGCHLD);
    }
    return link->verdict;
}

static int run_behind_front(const struct tracer_config *config, struct link *link) {
    link->front = getpid();
    pid_t tracer = fork();
    if (tracer == 0)
        run_tracer(config, link, nullptr);
    if (tracer < 0) {
        diag("cannot start the tracer: %m");
        return FAILED;
    }
    if (config->last_run)
        release_inherited_descriptors(true, config->ordered_fd);
    return await_verdict(link, tracer);
}

// The caller becomes the command, and the tracer its orphaned grandchild.
static int run_as_daemon(const struct tracer_config *config, struct link *link) {
    struct launch launch;
    if (!launch_prepare(&launch, config, link))
        return FAILED;
    launch.pid = getpid();
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    pid_t middle = fork();
    if (middle == 0) {
        if (fork() != 0)
            _exit(EXIT_SUCCESS);
        if (config->daemon == DAEMON_PROCESS_GROUP)
            setpgid(0, 0);
        if (config->daemon == DAEMON_SESSION)
            setsid();
        run_tracer(config, link, &launch);
    }
    if (middle < 0) {
        diag("cannot start the tracer: %m");
        return FAILED;
    }
    waitpid(middle, nullptr, 0);
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigtimedwait(&child, nullptr, &(struct timespec){});
    launch_become_command(&launch);
}

int trace(const struct tracer_config *config) {
    struct link *link =
        mmap(nullptr, sizeof *link, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (link == MAP_FAILED) {
        diag("cannot start the tracer: %m");
        return FAILED;
    }
    sigset_t signals;
    link_signals(&signals);
    sigprocmask(SIG_BLOCK, &signals, &link->mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &link->child_action);
    fflush(nullptr);

    int verdict = config->daemon != DAEMON_NONE && config->program ? run_as_daemon(config, link)
                                                                   : run_behind_front(config, link);
    // A signal that comes this late was meant for the command, and must not replace its status.
    while (config->last_run && sigtimedwait(&signals, nullptr, &(struct timespec){}) > 0)
        ;
    sigaction(SIGCHLD, &link->child_action, nullptr);
    sigprocmask(SIG_SETMASK, &link->mask, nullptr);
    munmap(link, sizeof *link);
    return verdict;
}

void exit_like(int status) {
    if (!WIFSIGNALED(status))
        exit(WEXITSTATUS(status));
    fflush(nullptr);
    // Our core would replace the command's.
    prctl(PR_SET_DUMPABLE, 0);
    signal(WTERMSIG(status), SIG_DFL);
    act_on(WTERMSIG(status), nullptr);
    _exit(128 + WTERMSIG(status));
}
