// Every catchable signal reaches its handler with the sender's siginfo, those that tracers use
// included, and queued signals arrive once each and in order while the receiver makes hot calls.
#include "stress.h"

enum { QUEUED = 300 };
static volatile int last_signal, next_value;
static volatile pid_t sender;

static void on_signal(int sig, siginfo_t *info, void *context) {
    CHECK(info->si_code == SI_USER && info->si_pid == sender);
    last_signal = sig;
}

static void on_queued(int sig, siginfo_t *info, void *context) {
    CHECK(info->si_code == SI_QUEUE && info->si_value.sival_int == next_value);
    next_value++;
}

static void send_queued(void) {
    pid_t parent = getppid();
    REPEAT(QUEUED)
        CHECK(sigqueue(parent, SIGRTMIN, (union sigval){.sival_int = i}) == 0);
}

int main(void) {
    long calls = HOT;
    sender = getpid();
    REPEAT(HOT)
        CHECK(kill(sender, 0) == 0);
    for (int sig = 1; sig <= SIGRTMAX; sig++) {
        struct sigaction sa = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESETHAND};
        if (sig == SIGKILL || sig == SIGSTOP || (sig > SIGSYS && sig < SIGRTMIN))
            continue;
        CHECK(sigaction(sig, &sa, nullptr) == 0 && kill(sender, sig) == 0 && last_signal == sig);
        calls++;
    }

    struct sigaction sa = {.sa_sigaction = on_queued, .sa_flags = SA_SIGINFO | SA_RESTART};
    CHECK(sigaction(SIGRTMIN, &sa, nullptr) == 0);
    pid_t child = in_child(send_queued);
    for (; next_value < QUEUED; calls++)
        CHECK(kill(sender, 0) == 0);
    CHECK(wait_status(child, 0) == 0 && next_value == QUEUED);
    expect("kill", calls);
    expect_recorded(HOT / 2);
}
