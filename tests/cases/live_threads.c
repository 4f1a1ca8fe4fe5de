// A thousand threads that are alive at once use a hot site, and none of their calls is lost.
#include "stress.h"

enum { THREADS = 1000, EACH = 3 };
static pthread_barrier_t barrier;
static pid_t parent;

static void *worker(void *arg) {
    CHECK(getppid() == parent);
    pthread_barrier_wait(&barrier);
    REPEAT(EACH - 1)
        CHECK(getppid() == parent);
    return nullptr;
}

int main(void) {
    pthread_t threads[THREADS];
    pthread_attr_t small;
    REPEAT(HOT)
        parent = getppid();
    CHECK(pthread_barrier_init(&barrier, nullptr, THREADS) == 0);
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 16 * PAGE) == 0);
    REPEAT(THREADS)
        CHECK(pthread_create(&threads[i], &small, worker, nullptr) == 0);
    REPEAT(THREADS)
        CHECK(pthread_join(threads[i], nullptr) == 0);
    expect("getppid", HOT + THREADS * EACH);
}
