// Threads that never stop making calls, recorded or stopping, starve neither an older nor a newer
// task.
#include "stress.h"

enum { BUSY = 6, EACH = 20, FORKS = 3 };
static _Atomic long calls, started;
static _Atomic bool done;

static void *busy(void *stops) {
    long made = 0;
    for (started++; !done; made++) {
        long r = 64; // getppid for i386, which always stops
        if (stops)
            __asm__ volatile("int $0x80" : "+a"(r) : : "r8", "r9", "r10", "r11", "memory");
        else
            getppid();
    }
    calls += made;
    return nullptr;
}

static void modest(void) {
    REPEAT(EACH)
        CHECK(getpgid(0) > 0);
}

int main(void) {
    pthread_t threads[BUSY];
    hot_loop(nullptr);
    REPEAT(BUSY)
        threads[i] = start(busy, i % 3 ? threads : nullptr);
    AWAIT(started == BUSY);
    modest();
    REPEAT(FORKS)
        CHECK(wait_status(in_child(modest), 0) == 0);
    done = true;
    REPEAT(BUSY)
        CHECK(pthread_join(threads[i], nullptr) == 0);
    expect("getppid", HOT + calls);
    expect("getpgid", (1 + FORKS) * EACH);
}
