// A static, position-dependent glibc program takes the fast path in threads and children.
// build: gcc $FLAGS -static -no-pie $SRC -o $OUT
#include "stress.h"

int main(void) {
    char *start_of_heap = sbrk(0);
    hot_family();
    CHECK(brk(start_of_heap + (1 << 30)) == 0); // nothing was mapped in the heap's way
    expect("getppid", FAMILY_CALLS);
    expect_recorded(2 * HOT);
}
