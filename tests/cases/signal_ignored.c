// A signal that is ignored, explicitly or by default, makes no blocked call fail with EINTR.
#include "stress.h"
#include <sys/epoll.h>
#include <sys/socket.h>

static int epoll, pair[2];

// Each waits for a minute at most, and returns 1 once disturb() has let it go.
static long in_epoll_wait(void) {
    return epoll_wait(epoll, &(struct epoll_event){0}, 1, 60000);
}

static long in_recv(void) {
    return recv(pair[0], &(char){0}, 1, MSG_PEEK);
}

static long in_sigtimedwait(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    return sigtimedwait(&set, nullptr, &(struct timespec){60, 0}) == SIGUSR2;
}

static void disturb(void) {
    static const int ignored[] = {SIGUSR1, SIGCHLD, SIGWINCH, SIGURG};
    pid_t parent = getppid();
    REPEAT(4) {
        AWAIT(task_state(parent) == 'S');
        CHECK(kill(parent, ignored[i]) == 0);
        poll(nullptr, 0, 2);
    }
    CHECK(kill(parent, SIGUSR2) == 0 && write(pair[1], "x", 1) == 1);
}

static void check(long (*wait)(void)) {
    pid_t child = in_child(disturb);
    long result = wait();
    if (result != 1)
        kill(child, SIGKILL);
    CHECK(result == 1 && wait_status(child, 0) == 0 && read(pair[0], &(char){0}, 1) == 1);
}

int main(void) {
    sigset_t set;
    struct timeval minute = {60, 0};
    sigemptyset(&set);
    sigaddset(&set, SIGUSR2);
    CHECK(sigprocmask(SIG_BLOCK, &set, nullptr) == 0);
    handle(SIGUSR1, SIG_IGN, 0);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0 && (epoll = epoll_create1(0)) >= 0);
    CHECK(setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &minute, sizeof minute) == 0);
    CHECK(epoll_ctl(epoll, EPOLL_CTL_ADD, pair[0], &(struct epoll_event){.events = EPOLLIN}) == 0);
    check(in_sigtimedwait);
    check(in_epoll_wait);
    REPEAT(HOT)
        CHECK(epoll_wait(epoll, &(struct epoll_event){0}, 1, 0) == 0);
    check(in_epoll_wait);
    check(in_recv);
    expect("kill", 4 * 5);
}
