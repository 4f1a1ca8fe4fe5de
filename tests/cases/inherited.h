// Compares what a process inherits outside the tracer and inside it.
#pragma once

#include "stress.h"
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { STATE_SIZE = 1 << 20 };

static inline char *describe_state(void) {
    char *text = map(STATE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE), *at = text;
    sigset_t mask;
    CHECK(sigprocmask(0, nullptr, &mask) == 0);
    for (int sig = 1; sig < NSIG; sig++) {
        struct sigaction sa = {0};
        sigaction(sig, nullptr, &sa);
        at += sprintf(at, "signal %d: blocked %d, ignored %d\n", sig, sigismember(&mask, sig),
                      sa.sa_handler == SIG_IGN);
    }
    REPEAT(2048) {
        struct stat status;
        if (fstat(i, &status) == 0)
            at += sprintf(at, "descriptor %ld: inode %lu, flags %#x\n", i, status.st_ino,
                          fcntl(i, F_GETFL));
    }
    REPEAT(RLIM_NLIMITS) {
        struct rlimit limit;
        CHECK(getrlimit(i, &limit) == 0);
        at += sprintf(at, "limit %ld: %lu %lu\n", i, limit.rlim_cur, limit.rlim_max);
    }
    mode_t creation_mask = umask(0);
    umask(creation_mask);
    at += sprintf(at, "umask %o, group %d, session %d, personality %#x\n", creation_mask, getpgrp(),
                  getsid(0), personality(0xffffffff));
    for (char **variable = environ; *variable; variable++)
        at += sprintf(at, "%.1000s\n", *variable);
    return text;
}

static inline void save_state_and_launch(char **argv) {
    char *state = describe_state();
    int fd = open("state", O_WRONLY | O_CREAT, 0600);
    CHECK(write(fd, state, strlen(state)) > 0 && close(fd) == 0);
    launch(argv);
}

static inline void check_state(void) {
    static char saved[STATE_SIZE];
    int fd = open("state", O_RDONLY);
    CHECK(read(fd, saved, sizeof saved - 1) > 0 && close(fd) == 0);
    char *inside = describe_state(), *outside = saved;
    while (inside || outside) {
        const char *now = strsep(&inside, "\n"), *before = strsep(&outside, "\n");
        if (!now || !before || strcmp(now, before) != 0) {
            dprintf(2, "failed: \"%s\" became \"%s\"\n", before ? before : "", now ? now : "");
            _exit(1);
        }
    }
}

// Checks the state before and after the recorder is set up.
static inline void check_state_stays(void) {
    check_state();
    hot_loop(nullptr);
    check_state();
}
