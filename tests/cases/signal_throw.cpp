// An exception thrown by a handler unwinds through a blocked hot call and runs the destructors.
// build: g++ $FLAGS -fnon-call-exceptions $SRC -o $OUT
// handlers never return
#include "stress.h"

enum { ROUNDS = 10 };
static int fds[2], destroyed;

struct Guard {
    ~Guard() {
        destroyed++;
    }
};

static void on_signal(int sig) {
    throw sig;
}

static __attribute__((noipa)) long get(size_t size) {
    Guard guard;
    char byte;
    iovec vector = {&byte, size};
    return readv(fds[0], &vector, 1);
}

static void interrupt() {
    AWAIT(task_state(getppid()) == 'S');
    CHECK(kill(getppid(), SIGUSR1) == 0);
}

int main() {
    int caught = 0;
    CHECK(pipe(fds) == 0);
    handle(SIGUSR1, on_signal, SA_NODEFER | SA_RESTART);
    REPEAT(HOT)
        CHECK(get(0) == 0);
    REPEAT(ROUNDS) {
        pid_t child = in_child(interrupt);
        try {
            get(1);
        } catch (int sig) {
            caught += sig == SIGUSR1;
        }
        CHECK(wait_status(child, 0) == 0);
    }
    CHECK(caught == ROUNDS && destroyed == HOT + ROUNDS);
    expect("readv", HOT + ROUNDS);
    expect_recorded(HOT / 2);
}
