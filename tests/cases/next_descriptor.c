// While other tasks that share its descriptor table turn hot, a thread always gets the lowest free
// descriptor.
#include "stress.h"

enum { ROUNDS = 8, STACK = 16 * PAGE };
static _Atomic bool done;

static int sharer(void *arg) {
    return hot_loop(arg) != nullptr;
}

static void *starter(void *arg) {
    char *stack = map(STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    REPEAT(ROUNDS) {
        CHECK(pthread_join(start(hot_loop, nullptr), nullptr) == 0);
        CHECK(wait_status(clone(sharer, stack + STACK, CLONE_FILES | SIGCHLD, nullptr), 0) == 0);
    }
    done = true;
    return nullptr;
}

int main(void) {
    long calls = 1;
    int lowest = dup(0);
    CHECK(close(lowest) == 0);
    pthread_t t = start(starter, nullptr);
    for (; !done; calls++)
        CHECK(dup(0) == lowest && close(lowest) == 0);
    CHECK(pthread_join(t, nullptr) == 0);
    expect("dup", calls);
    expect("getppid", 2 * ROUNDS * HOT);
}
