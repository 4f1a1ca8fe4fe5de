// A tracer that may open only a few descriptors follows many more processes than that at once.
// outside: prlimit --nofile=16
#include "stress.h"

enum { CHILDREN = 40, EACH = 100 };
static int gate[2];

static void child(void) {
    CHECK(close(gate[1]) == 0 && read(gate[0], &(char){0}, 1) == 0);
    REPEAT(EACH)
        CHECK(chdir(".") == 0);
}

int main(void) {
    pid_t children[CHILDREN];
    CHECK(pipe(gate) == 0);
    REPEAT(EACH)
        CHECK(chdir(".") == 0);
    REPEAT(CHILDREN)
        children[i] = in_child(child);
    CHECK(close(gate[1]) == 0);
    REPEAT(CHILDREN)
        CHECK(wait_status(children[i], 0) == 0);
    expect("chdir", (1 + CHILDREN) * EACH);
}
