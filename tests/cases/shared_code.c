// Hot code in a MAP_SHARED file mapping leaves the file unchanged, and follows writes to the file.
#include "stress.h"

int main(void) {
    // mov $getppid,%eax; syscall; cmp $-4096,%rax; ret
    unsigned char code[PAGE] = {0xb8, SYS_getppid, 0, 0,    0,    0x0f, 0x05,
                                0x48, 0x3d,        0, 0xf0, 0xff, 0xff, 0xc3};
    unsigned char now[PAGE];
    pid_t parent = getppid(), group = getpgrp();
    int fd = open("code", O_RDWR | O_CREAT | O_EXCL, 0700);
    CHECK(fd >= 0);
    for (int writable = 0; writable < 2; writable++) {
        CHECK(pwrite(fd, code, PAGE, 0) == PAGE);
        int prot = PROT_READ | PROT_EXEC | (writable ? PROT_WRITE : 0);
        void *mapped = mmap(nullptr, PAGE, prot, MAP_SHARED, fd, 0);
        CHECK(mapped != MAP_FAILED);
        long (*fn)(void) = mapped;
        REPEAT(2 * HOT)
            CHECK(fn() == parent);
        CHECK(pread(fd, now, PAGE, 0) == PAGE && memcmp(now, code, PAGE) == 0);
        CHECK(memcmp(mapped, code, PAGE) == 0);
        CHECK(pwrite(fd, &(char){SYS_getpgrp}, 1, 1) == 1);
        CHECK(fn() == group);
    }
    expect("getppid", 1 + 4 * HOT);
    expect("getpgrp", 3);
}
