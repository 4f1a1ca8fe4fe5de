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
    return NULL;
}

static void *replace(void *arg) {
    char pid[16];
    snprintf(pid, sizeof pid, "%d", getpid());
    AWAIT(finished == 2);
    REPEAT(HOT)
        getppid();
    CHECK(execl("/dev/null/missing", "missing", NULL) == -1 && errno == ENOTDIR);
    REPEAT(10)
        getppid();
    CHECK(execl("/proc/self/exe", "exec_thread", pid, NULL) == 0);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc == 1) {
        start(bystander, NULL);
        start(replace, NULL);
        bystander(NULL);
    }
    CHECK(getpid() == atoi(argv[1]) && gettid() == getpid());
    REPEAT(HOT)
        getppid();
    expect("getppid", 4 * HOT + 10);
    expect_recorded(3 * HOT);
}
