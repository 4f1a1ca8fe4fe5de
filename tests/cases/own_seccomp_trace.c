// A call that the program's own filter sends to a tracer fails with ENOSYS, as it does when there
// is none.
#include "filter.h"

enum { EACH = 100 };

int main(void) {
    REPEAT(HOT)
        CHECK(getpgid(0) > 0);
    filter_call(SYS_getpgid, SECCOMP_RET_TRACE, 0);
    REPEAT(EACH)
        CHECK(getpgid(0) == -1 && errno == ENOSYS);
    hot_family();
    expect("getpgid", HOT + EACH);
    expect("getppid", FAMILY_CALLS);
}
