// A blocked hot read fails with EINTR without SA_RESTART, and is made again with it.
#include "stress.h"

enum { ROUNDS = 10 };
static int fds[2];
static _Atomic int reader_tid, handled;

static void on_signal(int sig) {
    handled++;
}

// The loader calls read but never readv, so readv has an exact count.
static long get(size_t size) {
    char byte;
    return readv(fds[0], &(struct iovec){&byte, size}, 1);
}

static void *reader(void *arg) {
    REPEAT(HOT)
        CHECK(get(0) == 0);
    handle(SIGUSR1, on_signal, 0);
    reader_tid = gettid();
    REPEAT(ROUNDS)
        CHECK(get(1) == -1 && errno == EINTR && handled == i + 1);
    handle(SIGUSR1, on_signal, SA_RESTART);
    CHECK(get(1) == 1 && handled == 2 * ROUNDS);
    return nullptr;
}

int main(void) {
    CHECK(pipe(fds) == 0);
    pthread_t t = start(reader, nullptr);
    REPEAT(2 * ROUNDS) {
        AWAIT(blocked(reader_tid, SYS_readv));
        CHECK(pthread_kill(t, SIGUSR1) == 0);
        AWAIT(handled == i + 1);
    }
    AWAIT(blocked(reader_tid, SYS_readv));
    CHECK(write(fds[1], "x", 1) == 1);
    CHECK(pthread_join(t, nullptr) == 0);
    expect("readv", HOT + 2 * ROUNDS + 1); // each restart enters the kernel anew
    expect_recorded(HOT / 2);
}
