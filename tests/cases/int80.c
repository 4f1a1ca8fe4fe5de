// Hot int 0x80 calls from 64-bit code use the i386 numbers and registers, mixed with native calls.
#include "stress.h"
#include <sys/stat.h>

enum { I386_UMASK = 60, I386_GETPPID = 64 }; // natively exit and semget

static __attribute__((noipa)) int int80(long nr, long arg) {
    __asm__ volatile("int $0x80" : "+a"(nr) : "b"(arg) : "r8", "r9", "r10", "r11", "memory");
    return nr;
}

int main(void) {
    pid_t parent = 0;
    REPEAT(HOT)
        parent = getppid();
    REPEAT(HOT)
        CHECK(int80(I386_GETPPID, 0) == parent);
    umask(0);
    REPEAT(200) {
        CHECK(int80(I386_UMASK, i + 1) == i);
        CHECK(getppid() == parent);
    }
    expect("getppid", 2 * HOT + 200);
    expect("umask", 201);
    expect("semget", 0);
}
