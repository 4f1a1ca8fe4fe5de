// Calls that come faster than the tracer can take them make the program wait, and none is dropped.
#include "stress.h"
#include <time.h>

enum { MOST = 200000, BATCH = 1000, BUDGET_NS = 300000000 }; // the slow engines make fewer

static long now_ns(void) {
    struct timespec now;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

int main(void) {
    char path[200];
    long calls = 0;
    for (long end = now_ns() + BUDGET_NS; calls < MOST && now_ns() < end; calls += BATCH) {
        REPEAT(BATCH) { // records of many sizes meet the ring's end at many offsets
            size_t length = 1 + (calls / BATCH + i) % (sizeof path - 1);
            memset(path, '/', length);
            path[length] = 0;
            CHECK(chdir(path) == 0);
        }
    }
    expect("chdir", calls);
    expect_recorded(calls * 3 / 4);
}
