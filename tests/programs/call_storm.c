// Usage: call_storm THREADS CALLS. Each thread makes CALLS calls of lseek while another sends it
// signals, whose handler makes one more. Prints the kernel's own count of them, then the signals'.
#include "tests/cases/stress.h"

enum { MOST_THREADS = 256, PAUSE_US = 200 };
static long calls_each;
static _Atomic long total, signals, running;
static __thread int counter;

static void on_signal(int sig) {
    CHECK(tick(counter) > 0);
    signals++;
}

static void set_storm(int how) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    CHECK(pthread_sigmask(how, &set, nullptr) == 0);
}

static void *worker(void *arg) {
    counter = new_counter();
    set_storm(SIG_UNBLOCK);
    long last = 0;
    REPEAT(calls_each) {
        long now = tick(counter);
        CHECK(now > last);
        last = now;
    }
    set_storm(SIG_BLOCK);
    total += tick(counter);
    running--;
    return nullptr;
}

int main(int argc, char **argv) {
    pthread_t threads[MOST_THREADS];
    CHECK(argc == 3);
    int count = atoi(argv[1]);
    CHECK(count > 0 && count <= MOST_THREADS);
    calls_each = atol(argv[2]);
    running = count;
    handle(SIGUSR1, on_signal, 0);
    set_storm(SIG_BLOCK);
    REPEAT(count)
        threads[i] = start(worker, nullptr);
    while (running) {
        REPEAT(count)
            pthread_kill(threads[i], SIGUSR1);
        usleep(PAUSE_US * count);
    }
    REPEAT(count)
        CHECK(pthread_join(threads[i], nullptr) == 0);
    CHECK(total == count * (calls_each + 1) + signals);
    printf("%ld %ld\n", (long)total, (long)signals);
}
