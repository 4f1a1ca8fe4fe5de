// A bad pointer at a hot site runs no handler, and its call is reported once.
#include "efault.h"

int main(void) {
    handle(SIGSEGV, never_runs, 0);
    good_calls(HOT);
    REPEAT(HOT)
        bad_call(map(PAGE, PROT_NONE, MAP_PRIVATE));
    expect("chdir", 2 * HOT);
    expect_recorded(HOT);
}
