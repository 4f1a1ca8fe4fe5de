// A page that only the program's own accesses would fill stays a bad pointer for the kernel.
#include "efault.h"
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>

// Nothing serves the descriptor, so a read of the page would never end.
static char *unfilled_page(int fd) {
    char *page = map(PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    struct uffdio_register range = {.range = {(unsigned long)page, PAGE},
                                    .mode = UFFDIO_REGISTER_MODE_MISSING};
    CHECK(ioctl(fd, UFFDIO_API, &(struct uffdio_api){.api = UFFD_API}) == 0);
    CHECK(ioctl(fd, UFFDIO_REGISTER, &range) == 0);
    return page;
}

int main(void) {
    good_calls(HOT);
    REPEAT(HOT)
        CHECK(ioctl(-1, FIOCLEX) == -1);
    int fd = (int)syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY);
    if (fd >= 0)
        bad_call(unfilled_page(fd));
    else if (!prctl(PR_GET_SECCOMP)) // containers deny it
        skip("no userfaultfd");
    expect("chdir", HOT + (fd >= 0));
    expect_recorded(HOT);
}
