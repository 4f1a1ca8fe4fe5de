// Processes that are stopped and continued at any moment of their set-up stay stopped until
// SIGCONT.
#include "stress.h"

enum { ROUNDS = 60, EACH = 40 };

int main(int argc, char **argv) {
    if (argc > 1) {
        REPEAT(EACH)
            getppid();
        return 0;
    }
    REPEAT(HOT)
        getppid();
    REPEAT(ROUNDS) {
        pid_t child = fork();
        if (!child)
            CHECK(execl("/proc/self/exe", argv[0], "child", nullptr) == 0);
        for (unsigned seed = i;;) {
            usleep(rand_r(&seed) % 300);
            CHECK(kill(child, SIGSTOP) == 0);
            if (seed % 2) { // without waiting to see it stop
                CHECK(kill(child, SIGCONT) == 0);
                continue;
            }
            int status = wait_status(child, WUNTRACED);
            if (!WIFSTOPPED(status)) {
                CHECK(status == 0);
                break;
            }
            usleep(200);
            CHECK(waitpid(child, &status, WNOHANG) == 0 && kill(child, SIGCONT) == 0);
        }
    }
    expect("getppid", HOT + ROUNDS * EACH);
}
