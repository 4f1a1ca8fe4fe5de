// Real-time signals reach a thread in a hot loop in order, while another thread's calls interleave.
#include "stress.h"

enum { SIGNALS = 3000, BURST = 5 };
static _Atomic long received, calls;
static int fd;

static void on_signal(int sig, siginfo_t *info, void *context) {
    CHECK(info->si_value.sival_int == received);
    received++;
}

static void *count_up(void *arg) {
    while (received < SIGNALS)
        CHECK(tick(fd) == ++calls);
    return nullptr;
}

int main(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGRTMIN, &action, nullptr) == 0);
    fd = new_counter();
    pthread_t thread = start(count_up, nullptr);
    REPEAT(SIGNALS) {
        CHECK(pthread_sigqueue(thread, SIGRTMIN, (union sigval){.sival_int = i}) == 0);
        for (long before = calls; i % BURST == 0 && (received <= i || calls == before);)
            sched_yield();
    }
    CHECK(pthread_join(thread, nullptr) == 0);
    expect("lseek", calls);
    expect("rt_sigreturn", SIGNALS);
}
