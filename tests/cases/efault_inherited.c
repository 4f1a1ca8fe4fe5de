// A bad pointer leaves SIGSEGV ignored if it was so before the tracer started.
// outside: $OUT
#include "efault.h"

int main(int argc, char **argv) {
    if (argc > 1) {
        handle(SIGSEGV, SIG_IGN, 0);
        launch(argv);
    }
    good_calls(HOT);
    bad_call(map(PAGE, PROT_NONE, MAP_PRIVATE));
    expect("chdir", HOT + 1);
    expect_recorded(HOT / 2);
}
