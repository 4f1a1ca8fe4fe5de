// A bad pointer right after each way of blocking or ignoring SIGSEGV leaves it so.
#include "efault.h"

static char *guard;
static sigset_t segv, saved;

// Nothing may come between the change and the call, so the state is only checked afterwards.
static void bad_call_while_blocked(void) {
    CHECK(chdir(guard) == -1 && errno == EFAULT);
    CHECK(sigprocmask(0, nullptr, &saved) == 0 && sigismember(&saved, SIGSEGV));
}

static void with_handler_mask(int sig) {
    bad_call_while_blocked();
}

static void unblocks_until_return(int sig) {
    CHECK(sigprocmask(SIG_UNBLOCK, &segv, nullptr) == 0);
    good_calls(1);
}

int main(void) {
    guard = map(PAGE, PROT_NONE, MAP_PRIVATE);
    sigaddset(&segv, SIGSEGV);
    REPEAT(HOT) {
        handle(SIGSEGV, never_runs, 0);
        CHECK(sigprocmask(SIG_UNBLOCK, &segv, nullptr) == 0);
        good_calls(1);
    }

    CHECK(sigprocmask(SIG_BLOCK, &segv, nullptr) == 0);
    bad_call_while_blocked();

    handle(SIGUSR1, unblocks_until_return, 0);
    CHECK(kill(getpid(), SIGUSR1) == 0);
    bad_call_while_blocked();

    struct sigaction action = {.sa_handler = with_handler_mask, .sa_mask = segv};
    CHECK(sigaction(SIGUSR1, &action, nullptr) == 0 &&
          sigprocmask(SIG_UNBLOCK, &segv, nullptr) == 0);
    good_calls(1);
    CHECK(kill(getpid(), SIGUSR1) == 0);

    good_calls(1);
    handle(SIGSEGV, SIG_IGN, 0);
    bad_call(guard);

    expect("chdir", HOT + 7);
    expect_recorded(HOT);
}
