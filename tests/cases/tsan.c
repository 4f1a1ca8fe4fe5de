// A ThreadSanitizer build, which refuses mappings outside its own layout, runs hot calls and execs
// itself.
// build: gcc $FLAGS -fsanitize=thread $SRC -o $OUT
// outside: setarch -R
#include "stress.h"

int main(int argc, char **argv) {
    hot_family();
    if (argc == 1)
        CHECK(execl("/proc/self/exe", "tsan", "again", nullptr) == 0);
    expect("getppid", 2 * FAMILY_CALLS);
    expect_recorded(FAMILY_CALLS);
}
