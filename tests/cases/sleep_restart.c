// A hot sleep that is stopped and continued goes on through restart_syscall, and a handler then
// ends it with the time that was left.
#include "stress.h"
#include <time.h>

enum { STOPS = 3, SECONDS = 1000 };

static void on_signal(int sig) {}

static void sleeper(void) {
    struct timespec left;
    handle(SIGUSR1, on_signal, SA_RESTART);
    REPEAT(HOT)
        CHECK(nanosleep(&(struct timespec){0, -1}, nullptr) == -1 && errno == EINVAL);
    CHECK(nanosleep(&(struct timespec){SECONDS, 0}, &left) == -1 && errno == EINTR);
    CHECK(left.tv_sec > SECONDS / 2 && left.tv_sec <= SECONDS);
}

int main(void) {
    pid_t child = in_child(sleeper);
    AWAIT(blocked(child, SYS_clock_nanosleep));
    sigset_t set;
    sigfillset(&set);
    CHECK(sigprocmask(SIG_BLOCK, &set, nullptr) == 0); // SIGCHLD would restart our own waits
    REPEAT(STOPS) {
        CHECK(kill(child, SIGSTOP) == 0 && wait_status(child, WUNTRACED) == W_STOPCODE(SIGSTOP));
        CHECK(kill(child, SIGCONT) == 0);
        AWAIT(blocked(child, SYS_restart_syscall));
    }
    CHECK(kill(child, SIGUSR1) == 0 && wait_status(child, 0) == 0);
    expect("clock_nanosleep", HOT + 1);
    expect("restart_syscall", STOPS);
    expect_recorded(HOT / 2);
}
