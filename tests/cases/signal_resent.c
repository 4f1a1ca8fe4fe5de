// A thread gets on with its work though another signals it again shortly after each handler, as
// Go's garbage collector does.
#include "stress.h"
#include <time.h>

enum { ROUNDS = 20, PAUSE_NS = 5000 };
static volatile long handled, steps, done;

static void on_signal(int sig) {
    handled++;
}

static void *work(void *arg) {
    while (!done)
        steps++;
    return arg;
}

static void pause_briefly(void) {
    struct timespec from, now;
    clock_gettime(CLOCK_MONOTONIC, &from);
    do
        clock_gettime(CLOCK_MONOTONIC, &now);
    while (now.tv_sec == from.tv_sec && now.tv_nsec - from.tv_nsec < PAUSE_NS);
}

int main(void) {
    handle(SIGURG, on_signal, 0);
    pthread_t worker = start(work, NULL);
    AWAIT(steps);
    for (long advances = 0, seen = 0; advances < ROUNDS; seen = steps) {
        long before = handled;
        CHECK(pthread_kill(worker, SIGURG) == 0);
        while (handled == before)
            sched_yield();
        advances += steps != seen;
        pause_briefly();
    }
    done = 1;
    CHECK(pthread_join(worker, NULL) == 0);
    expect("tgkill", handled);
}
