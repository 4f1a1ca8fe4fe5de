// Calls that had returned before a SIGKILL are all reported, though nothing was flushed.
#include "stress.h"

enum { ROUNDS = 5 };

static void victim(void) {
    hot_loop(nullptr);
    kill(getpid(), SIGKILL);
}

int main(void) {
    REPEAT(ROUNDS)
        CHECK(wait_status(in_child(victim), 0) == SIGKILL);
    expect("getppid", ROUNDS * HOT);
    expect_recorded(ROUNDS * HOT / 2);
}
