// Inside an empty root, with no /proc and none of its own files, a program turns hot, starts
// threads and forks.
#include "stress.h"
#include <sys/stat.h>

int main(void) {
    if (geteuid() != 0 && unshare(CLONE_NEWUSER) != 0)
        skip("user namespaces are not allowed");
    CHECK(mkdir("empty", 0755) == 0 && chroot("empty") == 0 && chdir("/") == 0);
    hot_family();
    expect("getppid", FAMILY_CALLS);
}
