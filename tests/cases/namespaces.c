// In new user, pid and mount namespaces, where its ids are not the tracer's, init is hot, takes
// signals and execs, and its exit kills the rest.
#include "stress.h"

static volatile int handled;

static void on_signal(int sig) {
    handled++;
}

static void linger(void) {
    for (;;)
        pause();
}

static void init(void) {
    CHECK(getpid() == 1 && getppid() == 0);
    hot_family();
    handle(SIGUSR1, on_signal, 0);
    CHECK(raise(SIGUSR1) == 0 && handled == 1);
    in_child(linger);
    CHECK(execl("/proc/self/exe", "namespaces", "again", nullptr) == 0);
}

int main(int argc, char **argv) {
    hot_loop(nullptr);
    if (argc > 1)
        return 0;
    if (unshare(CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS) != 0)
        skip("user namespaces are not allowed");
    CHECK(wait_status(in_child(init), 0) == 0);
    expect("getppid", 2 * HOT + FAMILY_CALLS + 1);
    expect_recorded(2 * HOT);
}
