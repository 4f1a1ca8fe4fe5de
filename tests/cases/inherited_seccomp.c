// Under a filter that the tracer inherited, as in a container, denied calls fail and are still
// traced.
// outside: $OUT
#include "filter.h"

int main(int argc, char **argv) {
    if (argc > 1) {
        filter_call(SYS_getpriority, SECCOMP_RET_ERRNO | EPERM, 0);
        launch(argv);
    }
    REPEAT(HOT)
        CHECK(syscall(SYS_getpriority, 0, 0) == -1 && errno == EPERM);
    hot_family();
    expect("getpriority", HOT);
    expect("getppid", FAMILY_CALLS);
}
