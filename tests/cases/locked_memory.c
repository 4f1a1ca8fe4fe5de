// A hot program can still lock all of its memory within the usual limit of 8 MiB.
#include "stress.h"

int main(void) {
    hot_loop(nullptr);
    if (mlockall(MCL_CURRENT | MCL_FUTURE) != 0)
        skip("the limit on locked memory is too low");
    hot_loop(nullptr);
    CHECK(wait_status(in_child(hot_child), 0) == 0);
    expect("getppid", 3 * HOT);
    expect_recorded(HOT);
}
