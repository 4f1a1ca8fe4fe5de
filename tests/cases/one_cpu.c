// With the tracer and the program confined to one CPU, neither spins while the other must run.
// outside: $OUT
#include "stress.h"

enum { ROUNDS = 10 };

int main(int argc, char **argv) {
    cpu_set_t cpus;
    if (argc > 1) {
        CPU_ZERO(&cpus);
        CPU_SET(sched_getcpu(), &cpus);
        CHECK(sched_setaffinity(0, sizeof cpus, &cpus) == 0);
        launch(argv);
    }
    REPEAT(ROUNDS)
        hot_family();
    CHECK(sched_getaffinity(0, sizeof cpus, &cpus) == 0 && CPU_COUNT(&cpus) == 1);
    expect("getppid", ROUNDS * FAMILY_CALLS);
    expect_recorded(ROUNDS * FAMILY_CALLS / 2);
}
