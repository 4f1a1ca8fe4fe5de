// Text that the program rewrote before it turned hot differs from its file, and runs as rewritten.
#include "text.h"

SITE(neighbour, SYS_getpgid)

int main(void) {
    // xor %eax,%eax; mov $getpgrp,%al; syscall; add $7,%rax; ret
    static const unsigned char code[] = {0x31, 0xc0, 0xb0, SYS_getpgrp, 0x0f, 0x05,
                                         0x48, 0x83, 0xc0, 7,           0xc3};
    write_page(0, code, sizeof code);
    REPEAT(HOT)
        CHECK(neighbour(0, 0) > 0);
    run_page(getpgrp() + 7);
    expect("getpgrp", 1 + HOT);
    expect("getppid", 0);
}
