// A program that sets its own GS base with wrgsbase, which no tracer sees, keeps it and the memory
// behind it.
#include "gs.h"
#include <asm/hwcap2.h>
#include <sys/auxv.h>

static void set_gs(char *base) {
    __asm__ volatile("wrgsbase %0" : : "r"(base) : "memory");
}

static char *get_gs(void) {
    char *base;
    __asm__ volatile("rdgsbase %0" : "=r"(base));
    return base;
}

int main(void) {
    if (!(getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE))
        skip("the CPU or the kernel lacks FSGSBASE");
    check_own_gs();
}
