// Tasks from a raw clone, which share their parent's TLS, use its hot sites at the same time as it
// does.
#include "stress.h"

enum { STACK = 16 * PAGE, THREAD = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD };
static const int kinds[] = {THREAD | CLONE_FS | CLONE_FILES,
                            THREAD,
                            CLONE_VM | SIGCHLD,
                            CLONE_VM,
                            CLONE_VM | CLONE_VFORK | SIGCHLD,
                            CLONE_FILES | SIGCHLD,
                            0};
enum { KINDS = sizeof kinds / sizeof *kinds };
SITE(own_gettid, SYS_gettid)

static int work(void *finished) {
    long tid = own_gettid(0, 0);
    REPEAT(HOT - 1)
        CHECK(own_gettid(0, 0) == tid);
    *(_Atomic pid_t *)finished = tid;
    return 0;
}

int main(void) {
    _Atomic pid_t *finished = (void *)map(PAGE, PROT_READ | PROT_WRITE, MAP_SHARED), self;
    work(&self);
    REPEAT(KINDS) {
        char *stack = map(STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE);
        pid_t child = clone(work, stack + STACK, kinds[i], finished);
        CHECK(child > 0);
        work(&self);
        AWAIT(*finished == child);
        CHECK(self == getpid() && ((kinds[i] & CLONE_THREAD) || wait_status(child, __WALL) == 0));
    }
    expect("gettid", (1 + 2 * KINDS) * HOT);
    expect_recorded(KINDS * HOT);
}
