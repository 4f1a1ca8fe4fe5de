// A program that gives up its user, groups and capabilities goes on in old and new threads and
// children.
#include "stress.h"
#include <grp.h>
#include <linux/capability.h>

enum { NOBODY = 65534 };
static _Atomic bool dropped;

static void *older_thread(void *arg) {
    AWAIT(dropped);
    return hot_loop(arg);
}

int main(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[2] = {0};
    uid_t user = geteuid() ? geteuid() : NOBODY;
    hot_loop(nullptr);
    pthread_t t = start(older_thread, nullptr);
    CHECK(geteuid() != 0 || (setgroups(0, nullptr) == 0 && setgid(NOBODY) == 0));
    CHECK(setuid(user) == 0 && syscall(SYS_capset, &header, none) == 0);
    dropped = true;
    CHECK(pthread_join(t, nullptr) == 0);
    hot_family();
    expect("getppid", 2 * HOT + FAMILY_CALLS);
    expect("setuid", 2); // once in each thread
    expect_recorded(2 * HOT);
}
