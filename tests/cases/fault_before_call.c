// A fault in the instruction just before a hot call is delivered at that instruction, and can be
// fixed.
#include "stress.h"

enum { FAULTS = 20 };
long store_and_call(long *place);
extern const char the_store[];
static char *page;
static volatile int faults;

// No padding is in reach, so only the store can make way for a jump.
__asm__(".pushsection .text\n"
        ".p2align 9\n"
        ".cfi_startproc; .fill 200, 1, 0xfc; .cfi_endproc\n"
        "store_and_call: .cfi_startproc\n"
        "  mov $110, %eax\n" // getppid
        "the_store: movq $7, (%rdi)\n"
        "  syscall\n"
        "  ret; .cfi_endproc\n"
        ".cfi_startproc; .fill 200, 1, 0xfc; .cfi_endproc\n"
        ".popsection\n");

static void on_fault(int sig, siginfo_t *info, void *context) {
    CHECK(((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] == (greg_t)the_store);
    CHECK(info->si_addr == page && mprotect(page, PAGE, PROT_READ | PROT_WRITE) == 0);
    faults++;
}

int main(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGSEGV, &action, nullptr) == 0);
    pid_t parent = getppid();
    page = map(PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE);
    REPEAT(HOT)
        CHECK(store_and_call((long *)page) == parent);
    REPEAT(FAULTS) {
        *page = 0;
        CHECK(mprotect(page, PAGE, PROT_READ) == 0);
        CHECK(store_and_call((long *)page) == parent && *page == 7 && faults == i + 1);
    }
    expect("getppid", 1 + HOT + FAULTS);
    expect_recorded(HOT / 2);
}
