// Bad pointers at hot sites give EFAULT with all signals blocked, and leave the mask and the
// handlers unchanged.
// steps in a container: SIGSYS is caught and blocked, so dispatch cannot be armed
#include "stress.h"
#include <setjmp.h>
#include <sys/resource.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGTRAP, SIGILL, SIGSYS};
static sigjmp_buf escape;
static volatile int armed;

static void on_fault(int sig) {
    CHECK(armed);
    siglongjmp(escape, sig);
}

#define EFAULTS(call) CHECK((call) == -1 && errno == EFAULT)

int main(void) {
    sigset_t all, before = {0}, after = {0}, pending = {0};
    struct rusage usage;
    int fd = memfd_create("data", 0);
    REPEAT(5)
        handle(faults[i], on_fault, 0);
    sigfillset(&all);
    CHECK(sigprocmask(SIG_SETMASK, &all, nullptr) == 0 && sigprocmask(0, nullptr, &before) == 0);

    // A string argument, an input buffer, an array of pointers and an output structure.
    REPEAT(HOT) {
        CHECK(chdir(".") == 0);
        CHECK(pwrite(fd, "data", 4, 0) == 4);
        CHECK(writev(fd, &(struct iovec){"data", 4}, 1) == 4);
        CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    }

    char *guard = map(2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE) + PAGE;
    char *past_eof = mmap(nullptr, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 64 * PAGE);
    CHECK(past_eof != MAP_FAILED && mprotect(guard, PAGE, PROT_NONE) == 0);
    void *bad[] = {nullptr, (void *)1, guard, past_eof, (void *)0x8000000000000000, (void *)-PAGE};
    enum { BAD = sizeof bad / sizeof *bad };
    REPEAT(BAD) {
        EFAULTS(chdir(bad[i]));
        EFAULTS(pwrite(fd, bad[i], 4, 0));
        EFAULTS(writev(fd, bad[i], 1));
        EFAULTS(writev(fd, &(struct iovec){bad[i], 4}, 1));
        EFAULTS(getrusage(RUSAGE_SELF, bad[i]));
    }

    // Arguments that end exactly at the guard page, then ones that run into it.
    memcpy(guard - 2, ".", 2);
    CHECK(chdir(guard - 2) == 0 && pwrite(fd, guard - 2, 2, 0) == 2);
    guard[-1] = '.';
    EFAULTS(chdir(guard - 2));
    EFAULTS(getrusage(RUSAGE_SELF, (void *)(guard - 8)));

    CHECK(sigprocmask(0, nullptr, &after) == 0 && memcmp(&before, &after, 8) == 0);
    CHECK(sigpending(&pending) == 0 && sigisemptyset(&pending));
    REPEAT(5) {
        struct sigaction sa;
        CHECK(sigaction(faults[i], nullptr, &sa) == 0 && sa.sa_handler == on_fault);
    }

    // Real faults still reach the handler.
    CHECK(sigprocmask(SIG_UNBLOCK, &all, nullptr) == 0);
    armed = 1;
    int sig = sigsetjmp(escape, 1);
    if (!sig)
        *(volatile char *)guard = 1;
    CHECK(sig == SIGSEGV);
    sig = sigsetjmp(escape, 1);
    if (!sig)
        __asm__ volatile("int3");
    CHECK(sig == SIGTRAP);

    expect("chdir", HOT + BAD + 2);
    expect("pwrite64", HOT + BAD + 1);
    expect("writev", HOT + 2 * BAD);
    expect("getrusage", HOT + BAD + 1);
    expect_recorded(3 * HOT);
}
