// Gives a hot call site a bad pointer, and checks that the signal state survives.
#pragma once

#include "stress.h"

static inline void never_runs(int sig) {
    CHECK(!sig);
}

static inline void good_calls(int count) {
    REPEAT(count)
        CHECK(chdir(".") == 0);
}

static inline void bad_call(const char *pointer) {
    sigset_t before = {0}, after = {0};
    struct sigaction old_action, new_action;
    CHECK(sigaction(SIGSEGV, nullptr, &old_action) == 0 && sigprocmask(0, nullptr, &before) == 0);
    CHECK(chdir(pointer) == -1 && errno == EFAULT);
    CHECK(sigaction(SIGSEGV, nullptr, &new_action) == 0 && sigprocmask(0, nullptr, &after) == 0);
    CHECK(memcmp(&before, &after, 8) == 0 && old_action.sa_handler == new_action.sa_handler);
}
