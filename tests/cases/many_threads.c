// Two thousand short-lived threads use a hot site and none of their calls is lost.
#include "stress.h"

enum { THREADS = 2000, BATCH = 4, EACH = 2 };
static pid_t parent;

static void *worker(void *arg) {
    REPEAT(EACH)
        CHECK(getppid() == parent);
    return nullptr;
}

int main(void) {
    REPEAT(HOT)
        parent = getppid();
    for (int done = 0; done < THREADS; done += BATCH) {
        pthread_t threads[BATCH];
        REPEAT(BATCH)
            threads[i] = start(worker, nullptr);
        REPEAT(BATCH)
            CHECK(pthread_join(threads[i], nullptr) == 0);
    }
    expect("getppid", HOT + THREADS * EACH);
    expect_recorded(HOT / 2);
}
