// After a fork both sides go on through an inherited hot site, and each makes another site hot on
// its own.
#include "stress.h"

enum { GENERATIONS = 2 };

static void work(pid_t parent) {
    REPEAT(HOT)
        CHECK(getppid() == parent);
    REPEAT(HOT)
        CHECK(getpgid(0) >= 0);
}

static void descend(pid_t parent, int generations) {
    pid_t self = getpid(), child = generations ? fork() : -1;
    if (!child) {
        descend(self, generations - 1);
        _exit(0);
    }
    work(parent);
    if (generations)
        CHECK(wait_status(child, 0) == 0);
}

int main(void) {
    pid_t parent = 0;
    REPEAT(HOT)
        parent = getppid();
    descend(parent, GENERATIONS);
    expect("getppid", (GENERATIONS + 2) * HOT);
    expect("getpgid", (GENERATIONS + 1) * HOT);
    expect_recorded(5 * HOT);
}
