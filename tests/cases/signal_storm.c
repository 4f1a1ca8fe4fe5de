// Under a storm of timer signals whose handler uses the same hot site, every call runs exactly
// once.
#include "stress.h"
#include <time.h>

enum { SIGNALS = 1500 };
static int fd;
static volatile long seen;

// The file offset is the kernel's own count of the calls.
static long tick(void) {
    return lseek(fd, 1, SEEK_CUR);
}

static void on_timer(int sig) {
    long first = tick();
    CHECK(first > 0 && tick() == first + 1);
    seen++;
}

int main(void) {
    timer_t timer;
    long calls = HOT, last = HOT, delay = 10000;
    CHECK((fd = memfd_create("counter", 0)) >= 0);
    REPEAT(HOT)
        CHECK(tick() == i + 1);
    handle(SIGALRM, on_timer, 0);
    CHECK(timer_create(CLOCK_MONOTONIC, NULL, &timer) == 0);
    REPEAT(SIGNALS) {
        struct itimerspec once = {.it_value.tv_nsec = delay};
        CHECK(timer_settime(timer, 0, &once, NULL) == 0);
        int n = 0;
        for (; seen == i && n < 32; n++, calls++) {
            long now = tick();
            CHECK(now > last);
            last = now;
        }
        while (seen == i) {
        }
        // Aim the next signal a few calls into the loop, however fast the tracer is.
        if (n < 3 && delay < 500000)
            delay += delay / 8;
        else if (delay > 500)
            delay -= delay / 8;
    }
    calls += 2 * SIGNALS + 1;
    CHECK(tick() == calls);
    expect("lseek", calls);
    expect("rt_sigreturn", SIGNALS);
    expect_recorded(calls / 2);
}
