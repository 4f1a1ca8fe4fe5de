// A wait still times out, and not early, under ignored signals that come faster than its time-out.
#include "stress.h"
#include <sys/epoll.h>
#include <sys/time.h>
#include <time.h>

enum { TIMEOUT_MS = 100 };

static long now_ms(void) {
    struct timespec now;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Also checks that the register that holds the time-out comes back unchanged.
static __attribute__((noipa)) long wait_for(long epoll, long timeout) {
    struct epoll_event event;
    register long r10 __asm__("r10") = timeout;
    long r = SYS_epoll_wait;
    __asm__ volatile("syscall"
                     : "+a"(r), "+r"(r10)
                     : "D"(epoll), "S"(&event), "d"(1)
                     : "rcx", "r11", "memory");
    CHECK(r10 == timeout);
    return r;
}

static void pester(void) {
    for (pid_t parent = getppid(); kill(parent, SIGWINCH) == 0;)
        poll(nullptr, 0, TIMEOUT_MS / 10);
}

int main(void) {
    int epoll = epoll_create1(0);
    pid_t child = in_child(pester);
    for (int hot = 0; hot < 2; hot++) {
        long before = now_ms();
        CHECK(wait_for(epoll, TIMEOUT_MS) == 0 && now_ms() - before >= TIMEOUT_MS);
        REPEAT(HOT)
            CHECK(wait_for(epoll, 0) == 0);
    }
    CHECK(kill(child, SIGKILL) == 0 && wait_status(child, 0) == SIGKILL);
    expect_between("epoll_wait", 2 * HOT + 2, LONG_MAX);
}
