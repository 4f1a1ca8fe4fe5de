// Generated code that is hot and then rewritten, in part or whole, runs as rewritten.
#include "stress.h"

enum { NR = 1, ADDEND = 9, EACH = 100 };
// mov $getppid,%eax; syscall; add $0,%rax; ret
static const unsigned char code[] = {0xb8, SYS_getppid, 0, 0, 0, 0x0f, 0x05,
                                     0x48, 0x05,        0, 0, 0, 0,    0xc3};
static char *page;
static int always_writable;

static void put(int offset, const void *bytes, size_t size) {
    if (!always_writable)
        CHECK(mprotect(page, PAGE, PROT_READ | PROT_WRITE) == 0);
    memcpy(page + offset, bytes, size);
    if (!always_writable)
        CHECK(mprotect(page, PAGE, PROT_READ | PROT_EXEC) == 0);
}

static void run(long times, long want) {
    REPEAT(times)
        CHECK(((long (*)(void))page)() == want);
}

int main(void) {
    pid_t parent = getppid(), group = getpgrp();
    for (always_writable = 0; always_writable < 2; always_writable++) {
        page = map(PAGE, always_writable ? PROT_READ | PROT_WRITE | PROT_EXEC : PROT_NONE,
                   MAP_PRIVATE);
        put(0, code, sizeof code);
        run(HOT, parent);
        put(NR, &(int){SYS_getpgrp}, 4);
        run(HOT, group);
        put(ADDEND, &(int){7}, 4);
        run(EACH, group + 7);
        put(5, "\x90\x90", 2); // no call at all
        run(EACH, SYS_getpgrp + 7);
        put(0, code, sizeof code);
        run(EACH, parent);
    }
    expect("getppid", 1 + 2 * (HOT + EACH));
    expect("getpgrp", 1 + 2 * (HOT + EACH));
}
