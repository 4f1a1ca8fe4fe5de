// A library with a hot site is unloaded, and a different one takes its address, its path and its
// inode.
// build: for v in 1 2; do gcc $FLAGS -shared -fpic -DLIBRARY=$v $SRC -o $OUT.$v.so; done
// build: gcc $FLAGS -Wa,-I$(dirname $OUT) $SRC -o $OUT
#include "stress.h"

#if LIBRARY == 1
SITE(site, SYS_getppid)
long call(void) {
    return site(0, 0);
}
#elif LIBRARY == 2
long call(void) {
    long r = SYS_getpgrp;
    __asm__ volatile("nop; nop; nop; syscall" : "+a"(r) : : "rcx", "r11", "memory");
    return r + 7;
}
#else
#include <dlfcn.h>

enum { ROUNDS = 6 };
extern const char first[], second[], last[];
__asm__(".pushsection .rodata\n"
        "first: .incbin \"dlclose_reuse.1.so\"\n"
        "second: .incbin \"dlclose_reuse.2.so\"\n"
        "last: .popsection\n");

static void run(const char *from, const char *to, long want) {
    int fd = open("library.so", O_WRONLY | O_CREAT | O_TRUNC, 0700);
    ssize_t size = (intptr_t)to - (intptr_t)from;
    CHECK(write(fd, from, size) == size && close(fd) == 0);
    void *library = dlopen("./library.so", RTLD_NOW);
    CHECK(library);
    long (*call)(void) = dlsym(library, "call");
    REPEAT(HOT)
        CHECK(call() == want);
    CHECK(dlclose(library) == 0);
}

static void *rounds(void *arg) {
    pid_t parent = getppid(), group = getpgrp();
    REPEAT(ROUNDS / 2) {
        run(first, second, parent);
        run(second, last, group + 7);
    }
    return nullptr;
}

int main(void) {
    rounds(nullptr);
    CHECK(pthread_join(start(rounds, nullptr), nullptr) == 0);
    expect("getppid", 2 + ROUNDS * HOT);
    expect("getpgrp", 2 + ROUNDS * HOT);
    expect_recorded(ROUNDS * HOT / 2);
}
#endif
