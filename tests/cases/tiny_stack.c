// A hot call works with little or no stack above a guard page, and writes nothing to that stack.
#include "stress.h"

enum { EACH = 100 };

static __attribute__((noipa)) long getppid_on(char *sp) {
    long r;
    __asm__ volatile("mov %%rsp, %%rbx; mov %1, %%rsp\n"
                     "mov %2, %%eax; syscall; cmp $-4096, %%rax\n"
                     "mov %%rbx, %%rsp"
                     : "=&a"(r)
                     : "r"(sp), "i"(SYS_getppid)
                     : "rbx", "rcx", "r11", "cc", "memory");
    return r;
}

int main(void) {
    static const int room[] = {512, 136, 128, 64, 8, 1, 0};
    enum { SIZES = sizeof room / sizeof *room };
    pid_t parent = getppid();
    char *bottom = map(3 * PAGE, PROT_NONE, MAP_PRIVATE) + PAGE;
    CHECK(mprotect(bottom, PAGE, PROT_READ | PROT_WRITE) == 0);
    memset(bottom, 0x5a, PAGE);
    REPEAT(HOT)
        CHECK(getppid_on(bottom + PAGE) == parent);
    for (int s = 0; s < SIZES; s++)
        REPEAT(EACH)
            CHECK(getppid_on(bottom + room[s]) == parent);
    REPEAT(PAGE)
        CHECK(bottom[i] == 0x5a);
    expect("getppid", 1 + HOT + SIZES * EACH);
    expect_recorded(HOT / 2 + SIZES * EACH);
}
