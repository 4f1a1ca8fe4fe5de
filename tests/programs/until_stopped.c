// Usage: until_stopped [HABIT...]
// Makes its calls hot, writes its pid to the file `worker.pid`, and goes on making calls until the
// file `stop` exists. Then it checks that they still work, in a child too, and creates `finished`.
//   daemon    does all that in a new session, after its parent has exited
//   suspends  handles SIGTSTP by printing `suspending`, stopping, and printing `resumed`
//   stubborn  ignores SIGINT
//   tireless  ignores SIGTSTP
//   vforks    does all that in the child of a vfork, while the parent waits with SIGINT fatal
#include "tests/cases/stress.h"
#include <sys/prctl.h>

enum { LIFETIME_S = 60 }; // so that a failed test leaves nothing behind

static void on_suspend(int sig) {
    poll(nullptr, 0, 50); // restoring the terminal takes an editor a while
    CHECK(write(1, "suspending\n", 11) == 11 && raise(SIGSTOP) == 0 &&
          write(1, "resumed\n", 8) == 8);
}

[[noreturn]] static void work(void) {
    alarm(LIFETIME_S);
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // fails harmlessly without Yama
    hot_loop(nullptr);
    int fd = creat("worker.new", 0644);
    CHECK(dprintf(fd, "%d\n", getpid()) > 0 && rename("worker.new", "worker.pid") == 0);
    while (access("stop", F_OK) != 0) {
        CHECK(errno == ENOENT);
        poll(nullptr, 0, 5);
    }
    hot_loop(nullptr);
    CHECK(wait_status(in_child(hot_child), 0) == 0 && creat("finished", 0644) >= 0);
    _exit(0);
}

int main(int argc, char **argv) {
    for (char **habit = argv + 1; *habit; habit++) {
        if (strcmp(*habit, "daemon") == 0)
            CHECK(daemon(1, 0) == 0);
        else if (strcmp(*habit, "suspends") == 0)
            handle(SIGTSTP, on_suspend, SA_RESTART);
        else if (strcmp(*habit, "stubborn") == 0)
            handle(SIGINT, SIG_IGN, 0);
        else if (strcmp(*habit, "tireless") == 0)
            handle(SIGTSTP, SIG_IGN, 0);
        else if (strcmp(*habit, "vforks") == 0 && vfork() != 0)
            return 0;
    }
    work();
}
