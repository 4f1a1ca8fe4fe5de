// A child stopped in the middle of a hot loop stays stopped until SIGCONT, and its parent sees both
// events.
#include "stress.h"
#include <sys/prctl.h>

enum { ROUNDS = 4, EACH = 500 };
static struct {
    _Atomic long beats, calls, allowed, quit;
} *shared;

static void child_loop(void) {
    // A group of its own is not orphaned, so SIGTSTP does stop it.
    CHECK(setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0);
    handle(SIGTSTP, SIG_DFL, 0);
    for (; !shared->quit; shared->beats++) {
        if (shared->calls < shared->allowed) {
            getppid();
            shared->calls++;
        }
    }
    _exit(0);
}

int main(void) {
    shared = (void *)map(PAGE, PROT_READ | PROT_WRITE, MAP_SHARED);
    shared->allowed = HOT;
    pid_t child = fork();
    CHECK(child >= 0);
    if (!child)
        child_loop();
    REPEAT(ROUNDS) {
        int sig = i % 2 ? SIGTSTP : SIGSTOP;
        AWAIT(shared->calls == shared->allowed);
        long before = shared->calls;
        shared->allowed += EACH;
        while (shared->calls == before) {
        }
        CHECK(kill(child, sig) == 0 && wait_status(child, WUNTRACED) == W_STOPCODE(sig));
        long beats = shared->beats;
        REPEAT(HOT / ROUNDS)
            CHECK(getpgid(child) == child); // keeps the tracer busy
        poll(nullptr, 0, 20);               // then lets it idle
        CHECK(shared->beats == beats);
        CHECK(kill(child, SIGCONT) == 0 && WIFCONTINUED(wait_status(child, WCONTINUED)));
        AWAIT(shared->beats != beats);
    }
    AWAIT(shared->calls == shared->allowed);
    shared->quit = 1;
    CHECK(wait_status(child, 0) == 0);
    expect("getppid", HOT + ROUNDS * EACH);
    expect("getpgid", HOT);
    expect_recorded(HOT);
}
