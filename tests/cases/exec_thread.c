// An exec from a thread other than the leader loses no call of any thread, and the new image turns
// hot again.
#include "stress.h"

static _Atomic int finished;

static void *bystander(void *arg) {
    REPEAT(HOT)
        getppid();
    finished++;
    for (;;)
        pause();
    return nullptr;
}

static void *replace(void *arg) {
    char pid[16];
    snprintf(pid, sizeof pid, "%d", getpid());
    AWAIT(finished == 2);
    REPEAT(HOT)
        getppid();
    CHECK(execl("/dev/null/missing", "missing", nullptr) == -1 && errno == ENOTDIR);
    REPEAT(10)
        getppid();
    CHECK(execl("/proc/self/exe", "exec_thread", pid, nullptr) == 0);
    return nullptr;
}

int main(int argc, char **argv) {
    if (argc == 1) {
        start(bystander, nullptr);
        start(replace, nullptr);
        bystander(nullptr);
    }
    CHECK(getpid() == atoi(argv[1]) && gettid() == getpid());
    REPEAT(HOT)
        getppid();
    expect("getppid", 4 * HOT + 10);
    expect_recorded(3 * HOT);
}
