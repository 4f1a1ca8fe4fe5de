// Nested handlers on an alternate stack make hot calls, and the stack's settings stay as they were.
#include "storm.h"

enum { SIGNALS = 300, DEPTH = 3, SIZE = 32 * PAGE };
static char *stack;
static int counter, depth;
static long calls;

static void on_signal(int sig) {
    char here;
    CHECK(&here > stack && &here < stack + SIZE);
    CHECK(tick(counter) > 0);
    if (++depth < DEPTH)
        CHECK(kill(getpid(), SIGUSR1) == 0);
    depth--;
    storm_seen++;
}

static void call(void) {
    CHECK(tick(counter) > 0);
    calls++;
}

int main(void) {
    stack_t now;
    counter = new_counter();
    stack = map(SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    REPEAT(HOT)
        call();
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SIZE}, &now) == 0);
    CHECK(now.ss_flags == SS_DISABLE);
    handle(SIGALRM, on_signal, SA_ONSTACK);
    handle(SIGUSR1, on_signal, SA_ONSTACK | SA_NODEFER);
    storm_create();
    REPEAT(SIGNALS)
        storm_round(call);
    CHECK(sigaltstack(nullptr, &now) == 0 && now.ss_sp == stack && now.ss_size == SIZE &&
          !now.ss_flags);
    CHECK(storm_seen == SIGNALS * DEPTH && tick(counter) == calls + storm_seen + 1);
    expect("lseek", calls + storm_seen + 1);
    expect("rt_sigreturn", storm_seen);
    expect_recorded(calls / 2);
}
