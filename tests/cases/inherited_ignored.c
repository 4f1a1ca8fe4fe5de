// The tracer works with every signal ignored and blocked, SIGCHLD too, and passes that state on.
// steps in a container: SIGSYS is ignored, so dispatch cannot be armed
// outside: $OUT
#include "inherited.h"

int main(int argc, char **argv) {
    if (argc > 1) {
        sigset_t all;
        sigfillset(&all);
        CHECK(sigprocmask(SIG_SETMASK, &all, nullptr) == 0);
        for (int sig = 1; sig < NSIG; sig++)
            signal(sig, SIG_IGN);
        save_state_and_launch(argv);
    }
    check_state_stays();
    expect("getppid", HOT);
    expect_recorded(HOT / 2);
}
