// A filter that one thread installs for all reaches threads that are blocked in hot calls or
// making none, and survives exec. Their denied calls are still traced.
#include "filter.h"

enum { EACH = 100 };
static int fds[2];
static _Atomic int reader_tid, spinning, installed;
SITE(cold_getpgid, SYS_getpgid)

static void denied(void) {
    REPEAT(EACH)
        CHECK(cold_getpgid(0, 0) == -EPERM && getpgid(0) == -1);
}

static void *reader(void *arg) {
    char byte;
    REPEAT(HOT)
        CHECK(read(fds[0], &byte, 0) == 0);
    reader_tid = gettid();
    CHECK(read(fds[0], &byte, 1) == 1);
    denied();
    return nullptr;
}

static void *spinner(void *arg) {
    for (spinning = 1; !installed;) {
    }
    denied();
    return nullptr;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        denied();
        expect("getpgid", HOT + 3 * 2 * EACH);
        return 0;
    }
    CHECK(pipe(fds) == 0);
    REPEAT(HOT)
        CHECK(getpgid(0) > 0);
    pthread_t threads[] = {start(reader, nullptr), start(spinner, nullptr)};
    AWAIT(spinning && blocked(reader_tid, SYS_read));
    filter_call(SYS_getpgid, SECCOMP_RET_ERRNO | EPERM, SECCOMP_FILTER_FLAG_TSYNC);
    installed = 1;
    CHECK(write(fds[1], "x", 1) == 1);
    REPEAT(2)
        CHECK(pthread_join(threads[i], nullptr) == 0);
    CHECK(execl("/proc/self/exe", "own_seccomp_threads", "again", nullptr) == 0);
}
