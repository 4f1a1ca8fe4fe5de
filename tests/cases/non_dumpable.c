// A process that makes itself non-dumpable, cold or hot, stays so and is traced with its threads
// and children.
#include "stress.h"
#include <sys/prctl.h>

static void secretive(void) {
    CHECK(prctl(PR_SET_DUMPABLE, 0) == 0);
    hot_family();
    CHECK(prctl(PR_GET_DUMPABLE) == 0);
}

int main(void) {
    CHECK(wait_status(in_child(secretive), 0) == 0);
    hot_loop(nullptr);
    secretive();
    expect("getppid", HOT + 2 * FAMILY_CALLS);
}
