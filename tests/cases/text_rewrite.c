// A program that rewrites single instructions around a hot site in its own text runs them as
// rewritten.
#include "text.h"

int main(void) {
    pid_t parent = getppid(), group = getpgrp();
    run_page(parent);
    write_page(NUMBER_OFFSET, &(int){SYS_getpgrp}, 4);
    run_page(group);
    write_page(SYSCALL_OFFSET, "\x90\x90", 2);
    run_page(SYS_getpgrp);
    write_page(SYSCALL_OFFSET, "\x0f\x05", 2);
    run_page(group);
    expect("getppid", 1 + HOT);
    expect("getpgrp", 1 + 2 * HOT);
    expect_recorded(HOT / 2);
}
