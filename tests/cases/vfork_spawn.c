// Children of vfork and posix_spawn, which borrow the parent's memory, use its hot sites without
// disturbing it.
#include "stress.h"
#include <spawn.h>

enum { ROUNDS = 10, EACH = 50 };
static char *args[] = {"/proc/self/exe", "child", nullptr};

static __attribute__((noipa)) pid_t by_vfork(pid_t self, int exec) {
    pid_t child = vfork();
    if (child)
        return child;
    REPEAT(EACH)
        CHECK(getppid() == self);
    if (exec)
        CHECK(execv(args[0], args) == 0);
    _exit(0);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        REPEAT(EACH)
            getppid();
        return 0;
    }
    pid_t self = getpid(), parent = 0, child;
    posix_spawn_file_actions_t actions;
    CHECK(posix_spawn_file_actions_init(&actions) == 0);
    CHECK(posix_spawn_file_actions_adddup2(&actions, 2, 9) == 0);
    REPEAT(HOT)
        parent = getppid();
    REPEAT(HOT)
        CHECK(dup2(2, 2) == 2); // the site that posix_spawn's child uses
    REPEAT(ROUNDS) {
        CHECK(wait_status(by_vfork(self, 0), 0) == 0);
        CHECK(wait_status(by_vfork(self, 1), 0) == 0);
        CHECK(posix_spawn(&child, args[0], &actions, nullptr, args, environ) == 0);
        CHECK(wait_status(child, 0) == 0);
        CHECK(posix_spawn(&child, "/dev/null/missing", &actions, nullptr, args, environ) ==
              ENOTDIR);
        REPEAT(EACH)
            CHECK(getppid() == parent);
    }
    expect("getppid", HOT + ROUNDS * 5 * EACH);
    expect("dup2", HOT + ROUNDS * 2);
    expect("vfork", ROUNDS * 2);
    expect_recorded(HOT);
}
