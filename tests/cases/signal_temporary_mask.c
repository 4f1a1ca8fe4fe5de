// Hot calls that swap the signal mask while they wait run the handler and then restore the mask.
#include "stress.h"
#include <sys/epoll.h>
#include <sys/select.h>

enum { ROUNDS = 100, WAYS = 5 };
static volatile int handled;

static void on_signal(int sig) {
    handled++;
}

int main(void) {
    sigset_t none, held, now;
    struct epoll_event event;
    int epoll = epoll_create1(0);
    sigemptyset(&none);
    sigemptyset(&held);
    sigaddset(&held, SIGUSR1);
    handle(SIGUSR1, on_signal, SA_RESTART);
    CHECK(sigprocmask(SIG_SETMASK, &held, nullptr) == 0);
    REPEAT(ROUNDS *WAYS) {
        CHECK(kill(getpid(), SIGUSR1) == 0 && handled == i);
        switch (i % WAYS) {
        case 0:
            CHECK(sigsuspend(&none) == -1 && errno == EINTR);
            break;
        case 1:
            CHECK(ppoll(nullptr, 0, nullptr, &none) == -1 && errno == EINTR);
            break;
        case 2:
            CHECK(pselect(0, nullptr, nullptr, nullptr, nullptr, &none) == -1 && errno == EINTR);
            break;
        case 3:
            CHECK(epoll_pwait(epoll, &event, 1, -1, &none) == -1 && errno == EINTR);
            break;
        default:
            CHECK(sigprocmask(SIG_SETMASK, &none, nullptr) == 0 &&
                  sigprocmask(SIG_SETMASK, &held, nullptr) == 0);
        }
        CHECK(handled == i + 1 && sigprocmask(0, nullptr, &now) == 0 && sigismember(&now, SIGUSR1));
    }
    expect("rt_sigsuspend", ROUNDS);
    expect("ppoll", ROUNDS);
    expect("pselect6", ROUNDS);
    expect("epoll_pwait", ROUNDS);
    expect("rt_sigreturn", ROUNDS * WAYS);
}
