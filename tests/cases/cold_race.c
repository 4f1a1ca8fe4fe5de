// Sixteen threads that reach cold sites together all get their own results while the sites turn
// hot.
#include "stress.h"

enum { THREADS = 16, SITES = 4, EACH = 250 };
SITE(first, SYS_gettid)
SITE(second, SYS_gettid)
SITE(third, SYS_gettid)
static long from_libc(long a, long b) {
    return gettid();
}
static long (*const sites[SITES])(long, long) = {first, second, third, from_libc};
static pthread_barrier_t barrier;

static void *worker(void *arg) {
    long tid = syscall(SYS_gettid);
    for (int s = 0; s < SITES; s++) {
        pthread_barrier_wait(&barrier);
        REPEAT(EACH)
            CHECK(sites[s](0, 0) == tid);
    }
    return nullptr;
}

int main(void) {
    pthread_t threads[THREADS];
    CHECK(pthread_barrier_init(&barrier, nullptr, THREADS) == 0);
    REPEAT(THREADS)
        threads[i] = start(worker, nullptr);
    REPEAT(THREADS)
        CHECK(pthread_join(threads[i], nullptr) == 0);
    expect("gettid", THREADS * (SITES * EACH + 1));
    expect_recorded(THREADS * EACH);
}
