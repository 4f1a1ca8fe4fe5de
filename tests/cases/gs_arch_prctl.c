// A program that sets its own GS base with arch_prctl keeps it, and the memory behind it, across
// hot calls.
#include "gs.h"
#include <asm/prctl.h>

static void set_gs(char *base) {
    CHECK(syscall(SYS_arch_prctl, ARCH_SET_GS, base) == 0);
}

static char *get_gs(void) {
    char *base;
    CHECK(syscall(SYS_arch_prctl, ARCH_GET_GS, &base) == 0);
    return base;
}

int main(void) {
    REPEAT(HOT)
        getpgrp();
    CHECK(get_gs() == nullptr);
    check_own_gs();
    CHECK(get_gs() == nullptr);
}
