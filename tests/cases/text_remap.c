// Hot text still runs after its page is discarded, and after a copy replaces it, as programs do
// to get huge pages.
#include "text.h"

int main(void) {
    pid_t parent = getppid();
    run_page(parent);
    CHECK(madvise(text_page, PAGE, MADV_DONTNEED) == 0);
    run_page(parent);
    char *copy = map(PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    memcpy(copy, text_page, PAGE);
    CHECK(mprotect(copy, PAGE, PROT_READ | PROT_EXEC) == 0);
    CHECK(mremap(copy, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, text_page) == text_page);
    run_page(parent);
    expect("getppid", 1 + 3 * HOT);
    expect_recorded(HOT / 2);
}
