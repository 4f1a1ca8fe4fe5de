// Children that scribble over their rings harm at most themselves: the tracer goes on, and still
// reports every call of their parent.
#include "rings.h"

enum { ROUNDS = 12, WARM = 150, PASSES = 4, PATIENCE_MS = 300 };
static int round_number;

static unsigned long garbage(unsigned long old) {
    unsigned long noise = (unsigned long)random() << 33 ^ random();
    switch (round_number % 6) {
    case 0:
        return noise;
    case 1:
        return ~0UL;
    case 2:
        return 0;
    case 3:
        return noise % 512;
    case 4:
        return old && noise % 8 == 0 ? old ^ 1UL << (noise >> 8) % 64 : old;
    default:
        return old && noise % 8 == 0 ? old + (noise >> 8) % 4096 : old;
    }
}

static void scribble(void) {
    struct mapping found[MOST_MAPPINGS];
    srandom(round_number);
    REPEAT(WARM)
        getpgid(0);
    int count = find_shared_mappings(found);
    for (int pass = 0; count && pass < PASSES; pass++) {
        REPEAT(WARM)
            chdir(".");
        for (struct mapping *m = found; m < found + count; m++)
            for (unsigned long *word = m->start; m->permissions[1] == 'w' && word < m->end; word++)
                *word = garbage(*word);
        if (round_number >= ROUNDS / 2)
            poll(nullptr, 0, 2);
    }
}

int main(void) {
    hot_loop(nullptr);
    for (round_number = 0; round_number < ROUNDS; round_number++) {
        pid_t child = in_child(scribble), ended = 0;
        hot_loop(nullptr);
        for (int ms = 0; ms < PATIENCE_MS && !(ended = waitpid(child, nullptr, WNOHANG)); ms++)
            poll(nullptr, 0, 1);
        CHECK(ended || (kill(child, SIGKILL) == 0 && waitpid(child, nullptr, 0) == child));
    }
    expect_between("getppid", (1 + ROUNDS) * HOT, LONG_MAX); // garbage may read as any call
    expect_recorded(ROUNDS * HOT / 2);
}
