// An AddressSanitizer build, which claims fixed ranges of the address space, runs hot calls in
// threads and children.
// build: gcc $FLAGS -O1 -fsanitize=address -no-pie $SRC -o $OUT
#include "stress.h"

// The leak checker attaches with ptrace, which no traced program can do.
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

SITE(own_getpgid, SYS_getpgid)

static void *work(void *arg) {
    REPEAT(HOT) {
        char *volatile block = malloc(1 + i % 64);
        CHECK(block && getppid() >= 0 && own_getpgid(0, 0) >= 0);
        free(block);
    }
    return nullptr;
}

int main(void) {
    work(nullptr);
    CHECK(pthread_join(start(work, nullptr), nullptr) == 0);
    pid_t child = fork();
    if (!child)
        _exit(work(nullptr) != nullptr);
    CHECK(wait_status(child, 0) == 0);
    expect("getppid", 3 * HOT);
    expect("getpgid", 3 * HOT);
    expect_recorded(4 * HOT);
}
