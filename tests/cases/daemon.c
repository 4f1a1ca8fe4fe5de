// The grandchild of a daemonising double fork is traced to its end, after the program that was
// started has exited.
#include "stress.h"

int main(void) {
    int alive[2];
    char byte;
    REPEAT(HOT)
        CHECK(getsid(0) >= 0);
    CHECK(pipe(alive) == 0);
    pid_t child = fork();
    if (child) {
        CHECK(wait_status(child, 0) == 0);
        expect("getsid", 2 * HOT);
        expect("getpgid", HOT);
        expect("fchdir", 1);
        return 0;
    }
    pid_t leader = setsid(), grandchild = fork();
    CHECK(leader > 0 && grandchild >= 0);
    if (grandchild)
        _exit(0);

    // End of file comes once both ancestors have exited.
    CHECK(close(alive[1]) == 0 && read(alive[0], &byte, 1) == 0);
    REPEAT(HOT)
        CHECK(getsid(0) == leader);
    REPEAT(HOT)
        CHECK(getpgid(0) == leader);
    // Nobody sees this exit status, so the count of one last call carries the verdict.
    return fchdir(-1) != -1;
}
