// With no descriptor, file size, address space or pending signal to spare, cold or hot, calls still
// work.
#include "stress.h"
#include <sys/resource.h>

static const int limits[] = {RLIMIT_NOFILE, RLIMIT_FSIZE,   RLIMIT_AS,
                             RLIMIT_DATA,   RLIMIT_MEMLOCK, RLIMIT_SIGPENDING};
enum { LIMITS = sizeof limits / sizeof *limits };
static int limit;

static void confined(void) {
    sigset_t pending;
    CHECK(setrlimit(limit, &(struct rlimit){0, 0}) == 0);
    hot_loop(nullptr);
    CHECK(wait_status(in_child(hot_child), 0) == 0);
    CHECK(sigpending(&pending) == 0 && sigisemptyset(&pending));
}

int main(void) {
    for (int hot = 0; hot < 2; hot++) {
        REPEAT(LIMITS) {
            limit = limits[i];
            CHECK(wait_status(in_child(confined), 0) == 0);
        }
        hot_loop(nullptr);
    }
    expect("getppid", (2 + 4 * LIMITS) * HOT);
}
