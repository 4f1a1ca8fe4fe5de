// A 32-bit program is traced in full through the vDSO and int 0x80, with a thread, a fork and a
// signal.
// build: gcc $FLAGS $I386 $SRC -o $OUT
#include "stress.h"

static pid_t parent;
static volatile int handled;

static void on_signal(int sig) {
    handled = getppid() == parent;
}

static void *thread(void *arg) {
    REPEAT(HOT) {
        long r = SYS_getppid;
        __asm__ volatile("int $0x80" : "+a"(r) : : "memory");
        CHECK(r == parent);
    }
    return nullptr;
}

int main(void) {
    REPEAT(HOT)
        parent = getppid();
    CHECK(pthread_join(start(thread, nullptr), nullptr) == 0);
    handle(SIGUSR1, on_signal, 0);
    CHECK(raise(SIGUSR1) == 0 && handled);
    pid_t self = getpid(), child = fork();
    if (!child) {
        REPEAT(HOT)
            CHECK(getppid() == self);
        _exit(0);
    }
    CHECK(wait_status(child, 0) == 0);
    expect("getppid", 3 * HOT + 1);
}
