// Under the program's own Syscall User Dispatch, as in Wine, a hot site in the exempt range stays
// exempt.
#include "text.h"
#include <sys/prctl.h>

static volatile char selector = SYSCALL_DISPATCH_FILTER_ALLOW;

int main(void) {
    pid_t parent = getppid();
    run_page(parent);
    if (prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, text_page, PAGE, &selector) != 0)
        skip("the kernel lacks Syscall User Dispatch");
    selector = SYSCALL_DISPATCH_FILTER_BLOCK;
    run_page(parent);
    selector = SYSCALL_DISPATCH_FILTER_ALLOW;
    expect("getppid", 1 + 2 * HOT);
}
