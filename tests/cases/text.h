// A function on a page of its own in the program's text, for cases that change that page.
#pragma once

#include "stress.h"

enum { NUMBER_OFFSET = 1, SYSCALL_OFFSET = 5 };
long paged_getppid(void);
extern char text_page[];

__asm__(".pushsection .text\n"
        ".p2align 12; .type paged_getppid, @function\n"
        "text_page: paged_getppid: .cfi_startproc\n"
        "  mov $110, %eax; syscall; ret\n"
        ".cfi_endproc; .size paged_getppid, . - paged_getppid; .p2align 4\n"
        ".type after_padding, @function\n"
        "after_padding: .cfi_startproc; ret; .cfi_endproc; .size after_padding, 1; .p2align 12\n"
        ".popsection\n");

static inline void run_page(long want) {
    REPEAT(HOT)
        CHECK(paged_getppid() == want);
}

static inline void write_page(int offset, const void *bytes, size_t size) {
    CHECK(mprotect(text_page, PAGE, PROT_READ | PROT_WRITE) == 0);
    memcpy(text_page + offset, bytes, size);
    CHECK(mprotect(text_page, PAGE, PROT_READ | PROT_EXEC) == 0);
}
