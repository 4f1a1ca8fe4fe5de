// Cancels threads that are blocked in a hot read, in whichever libc this is built with.
#pragma once

#include "stress.h"

enum { ROUNDS = 3 };
static int fds[2];
static _Atomic int reader_tid, cleaned;

static void cleanup(void *arg) {
    cleaned++;
}

static void *reader(void *arg) {
    char byte;
    pthread_cleanup_push(cleanup, nullptr);
    REPEAT(HOT)
        CHECK(readv(fds[0], &(struct iovec){&byte, 0}, 1) == 0);
    reader_tid = syscall(SYS_gettid);
    readv(fds[0], &(struct iovec){&byte, 1}, 1);
    pthread_cleanup_pop(0);
    return nullptr;
}

static void check_cancellation(void) {
    CHECK(pipe(fds) == 0);
    REPEAT(ROUNDS) {
        void *result;
        reader_tid = 0;
        pthread_t t = start(reader, nullptr);
        AWAIT(blocked(reader_tid, SYS_readv));
        CHECK(pthread_cancel(t) == 0 && pthread_join(t, &result) == 0);
        CHECK(result == PTHREAD_CANCELED && cleaned == i + 1);
    }
    expect("readv", ROUNDS * (HOT + 1));
    expect_recorded(2 * HOT);
}
