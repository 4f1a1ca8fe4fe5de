// Under a storm of timer signals whose handler uses the same hot site, every call runs exactly
// once.
#include "storm.h"

enum { SIGNALS = 1000 };
static int counter;
static long calls, last;

static void on_timer(int sig) {
    long first = tick(counter);
    CHECK(first > 0 && tick(counter) == first + 1);
    storm_seen++;
}

static void call(void) {
    long now = tick(counter);
    CHECK(now > last);
    last = now;
    calls++;
}

int main(void) {
    counter = new_counter();
    REPEAT(HOT)
        call();
    handle(SIGALRM, on_timer, 0);
    storm_create();
    REPEAT(SIGNALS)
        storm_round(call);
    calls += 2 * SIGNALS + 1;
    CHECK(tick(counter) == calls);
    expect("lseek", calls);
    expect("rt_sigreturn", SIGNALS);
    expect_recorded(calls / 2);
}
