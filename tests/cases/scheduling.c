// The CPU affinity, scheduling policy and niceness that the program sees are those it inherited or
// set itself.
#include "stress.h"
#include <sys/resource.h>

enum { TEXT = 8192 };
static char want[TEXT];

// "POLICY NICE CPU CPU ...", the form of $STRESS_SCHED, which holds the values from outside the
// tracer.
static char *describe(char *text) {
    cpu_set_t cpus;
    CHECK(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
    int n = sprintf(text, "%d %d", sched_getscheduler(0), getpriority(PRIO_PROCESS, 0));
    REPEAT(CPU_SETSIZE)
        if (CPU_ISSET(i, &cpus))
            n += sprintf(text + n, " %ld", i);
    return text;
}

static void *work(void *arg) {
    char now[TEXT];
    REPEAT(HOT) {
        if (i % 100 == 0 || i == HOT - 1)
            CHECK(strcmp(describe(now), want) == 0);
        getppid();
    }
    return nullptr;
}

int main(void) {
    const char *outside = getenv("STRESS_SCHED");
    describe(want);
    CHECK(!outside || strcmp(want, outside) == 0);
    work(nullptr);
    CHECK(pthread_join(start(work, nullptr), nullptr) == 0);
    pid_t child = fork();
    if (!child)
        _exit(work(nullptr) != nullptr);
    CHECK(wait_status(child, 0) == 0);

    cpu_set_t one;
    int cpu = sched_getcpu();
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    CHECK(sched_setaffinity(0, sizeof one, &one) == 0);
    CHECK(sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) == 0);
    sprintf(want, "%d %d %d", SCHED_BATCH, getpriority(PRIO_PROCESS, 0), cpu);
    work(nullptr);
    CHECK(sched_getcpu() == cpu);
    expect("getppid", 4 * HOT);
    expect_recorded(3 * HOT);
}
