// Standard descriptors that were closed stay closed, and the program may close all the others.
// outside: $OUT
#include "inherited.h"

int main(int argc, char **argv) {
    if (argc > 1) {
        REPEAT(3)
            close(i);
        save_state_and_launch(argv);
    }
    check_state_stays();
    closefrom(0);
    hot_family();
    CHECK(open("/dev/null", O_RDONLY) == 0 && open("stdout", O_WRONLY) == 1); // the runner's file
    expect("getppid", HOT + FAMILY_CALLS);
}
