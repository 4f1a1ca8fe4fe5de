// Handlers that leave hot calls by siglongjmp, at any point or while they block, lose no call and
// leave the site fast.
// handlers never return
#include "storm.h"
#include <setjmp.h>

enum { SIGNALS = 500, BLOCKED = 10 };
static sigjmp_buf escape;
static int counter, fds[2];

static void on_signal(int sig) {
    siglongjmp(escape, 1);
}

static void call(void) {
    CHECK(tick(counter) > 0);
}

static void get(size_t size) {
    char byte;
    CHECK(readv(fds[0], &(struct iovec){&byte, size}, 1) == 0);
}

static void escape_from_loop(void) {
    if (!sigsetjmp(escape, 1))
        storm_round(call);
}

static void *interrupt(void *arg) {
    AWAIT(blocked(getpid(), SYS_readv));
    CHECK(tgkill(getpid(), getpid(), SIGALRM) == 0);
    return nullptr;
}

static void escape_from_read(void) {
    static pthread_t t;
    t = start(interrupt, nullptr);
    if (!sigsetjmp(escape, 1))
        get(1);
    CHECK(pthread_join(t, nullptr) == 0);
}

int main(void) {
    counter = new_counter();
    CHECK(pipe(fds) == 0);
    handle(SIGALRM, on_signal, SA_RESTART);
    storm_create();
    REPEAT(HOT)
        call();
    REPEAT(SIGNALS)
        escape_from_loop();
    REPEAT(HOT)
        get(0);
    REPEAT(BLOCKED)
        escape_from_read();
    REPEAT(4 * HOT)
        call();
    expect("lseek", tick(counter));
    expect("readv", HOT + BLOCKED);
    expect_recorded(5 * HOT);
}
