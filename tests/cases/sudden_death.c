// A process whose threads are in hot calls dies at any moment, by SIGKILL, exit, a crash or an
// exec. Only the one call that each thread was in may be missing or extra.
#include "stress.h"

enum death { KILLED, EXITS, CRASHES, EXECS, DEATHS };
enum { ROUNDS = 40, THREADS = 3, WARM = 100 };
static enum death death;
static int counter;
static long lifetime_us;

static void *worker(void *arg) {
    REPEAT(10 * HOT)
        tick(counter);
    for (;;)
        pause();
    return nullptr;
}

static void victim(void) {
    REPEAT(WARM)
        tick(counter);
    REPEAT(THREADS)
        start(worker, nullptr);
    usleep(lifetime_us);
    if (death == CRASHES)
        __builtin_trap();
    if (death == EXECS)
        CHECK(execl("/proc/self/exe", "sudden_death", "exit", nullptr) == 0);
    if (death == KILLED)
        kill(getpid(), SIGKILL);
}

static void killed_from_outside(long after_us) {
    death = EXITS;
    lifetime_us = 100000000;
    pid_t child = in_child(victim);
    usleep(after_us);
    CHECK(kill(child, SIGKILL) == 0 && wait_status(child, 0) == SIGKILL);
}

int main(int argc, char **argv) {
    static const int signals[DEATHS] = {[KILLED] = SIGKILL, [CRASHES] = SIGILL};
    if (argc > 1)
        return 0;
    counter = new_counter();
    REPEAT(HOT)
        tick(counter);
    REPEAT(ROUNDS) {
        death = i % DEATHS;
        lifetime_us = i * 20;
        int status = wait_status(in_child(victim), 0);
        CHECK((status & ~WCOREFLAG) == signals[death]);
        killed_from_outside(i * i); // from the first instruction, through the recorder's set-up
    }
    long calls = tick(counter), in_flight = 2 * ROUNDS * THREADS;
    expect_between("lseek", calls - in_flight, calls + in_flight);
}
