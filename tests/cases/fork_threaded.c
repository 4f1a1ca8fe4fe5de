// Several threads fork and spawn at once between hot calls, and each child counts on its own.
#include "stress.h"
#include <spawn.h>

enum { THREADS = 4, ROUNDS = 6, EACH = 80 };

static void calls(void) {
    pid_t tid = gettid();
    REPEAT(EACH)
        CHECK(getppid() > 0 && gettid() == tid);
}

static void *worker(void *arg) {
    char *args[] = {"/proc/self/exe", "child", nullptr};
    REPEAT(ROUNDS) {
        pid_t forked = in_child(calls), spawned;
        CHECK(posix_spawn(&spawned, args[0], nullptr, nullptr, args, environ) == 0);
        calls();
        CHECK(wait_status(forked, 0) == 0 && wait_status(spawned, 0) == 0);
    }
    return nullptr;
}

int main(int argc, char **argv) {
    pthread_t threads[THREADS];
    calls();
    if (argc > 1)
        return 0;
    REPEAT(THREADS)
        threads[i] = start(worker, nullptr);
    REPEAT(THREADS)
        CHECK(pthread_join(threads[i], nullptr) == 0);
    expect("getppid", (1 + THREADS * ROUNDS * 3) * EACH);
    expect_recorded(THREADS * ROUNDS * EACH);
}
