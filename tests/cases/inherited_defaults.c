// Default dispositions, an empty mask, descriptors, limits and the environment reach the program
// unchanged.
// outside: $OUT
#include "inherited.h"

int main(int argc, char **argv) {
    if (argc > 1) {
        struct rlimit files;
        for (int sig = 1; sig < NSIG; sig++)
            signal(sig, SIG_DFL);
        CHECK(getrlimit(RLIMIT_NOFILE, &files) == 0 && dup2(0, 3) == 3 && dup2(1, 100) == 100);
        files.rlim_cur = 200; // a tracer may raise its own
        CHECK(setrlimit(RLIMIT_NOFILE, &files) == 0);
        save_state_and_launch(argv);
    }
    check_state_stays();
    expect("getppid", HOT);
    expect_recorded(HOT / 2);
}
