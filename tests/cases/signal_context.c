// A handler that interrupts a hot call sees a PC in a loaded object, an SP in the thread's stack
// and a backtrace that reaches main.
#include "storm.h"
#include <dlfcn.h>
#include <execinfo.h>

enum { SIGNALS = 1000 };
static char *stack;
static size_t stack_size;
static void *in_main;
static long calls;

static int on_stack(void *p) {
    return (char *)p >= stack && (char *)p < stack + stack_size;
}

static void on_signal(int sig, siginfo_t *info, void *context) {
    greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;
    Dl_info object;
    void *frames[32];
    CHECK(dladdr((void *)regs[REG_RIP], &object));
    CHECK(on_stack((void *)regs[REG_RSP]) && on_stack(frames));
    int reaches_main = 0, depth = backtrace(frames, 32);
    REPEAT(depth)
        reaches_main |= frames[i] == in_main;
    CHECK(reaches_main);
    storm_seen++;
}

static void call(void) {
    getppid();
    calls++;
}

static __attribute__((noipa)) long run(void) {
    in_main = __builtin_return_address(0);
    storm_create();

    // Signals at arbitrary points of a hot loop.
    REPEAT(HOT)
        call();
    REPEAT(SIGNALS)
        storm_round(call);

    // A signal raised by the hot call itself.
    pid_t self = getpid();
    REPEAT(HOT)
        CHECK(kill(self, 0) == 0);
    CHECK(kill(self, SIGALRM) == 0 && storm_seen == SIGNALS + 1);

    // A signal that ends a blocked hot call.
    struct itimerspec periodic = {{0, 20000000}, {0, 20000000}};
    REPEAT(HOT)
        CHECK(poll(nullptr, 0, 0) == 0);
    CHECK(timer_settime(storm_timer, 0, &periodic, nullptr) == 0);
    CHECK(poll(nullptr, 0, -1) == -1 && errno == EINTR);
    CHECK(timer_delete(storm_timer) == 0);
    signal(SIGALRM, SIG_IGN);
    return calls;
}

int main(void) {
    pthread_attr_t attr;
    void *frame;
    backtrace(&frame, 1); // loads the unwinder outside any handler
    CHECK(pthread_getattr_np(pthread_self(), &attr) == 0);
    CHECK(pthread_attr_getstack(&attr, (void **)&stack, &stack_size) == 0);
    struct sigaction sa = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGALRM, &sa, nullptr) == 0);
    expect("getppid", run());
    expect("kill", HOT + 1);
    expect("poll", HOT + 1);
    expect_recorded(2 * HOT);
}
