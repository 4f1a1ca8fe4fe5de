// An instruction that makes way for a jump still finds what it points at. A site that cannot be
// patched at all, and blocks, returns its own result.
#include "stress.h"

long write_letter(long fd), read_unpatched(long fd, char *into, long size);

// No padding is in reach of either.
__asm__(".pushsection .text\n"
        ".p2align 9\n"
        ".cfi_startproc; .fill 200, 1, 0xfc; .cfi_endproc\n"
        "write_letter: .cfi_startproc\n"
        "  mov $1, %edx; mov $1, %eax; lea letter(%rip), %rsi; syscall\n"
        "  ret; .cfi_endproc\n"
        "read_unpatched: .cfi_startproc\n"
        "  xor %eax, %eax; syscall\n"
        "  ret; .cfi_endproc\n"
        ".cfi_startproc; .fill 200, 1, 0xfc; .cfi_endproc\n"
        ".section .rodata; letter: .ascii \"x\"\n"
        ".popsection\n");

static int ends[2];

static void *read_letters(void *arg) {
    REPEAT(HOT) {
        char letter = 0;
        CHECK(read_unpatched(ends[0], &letter, 1) == 1 && letter == 'x');
    }
    return arg;
}

int main(void) {
    CHECK(pipe(ends) == 0);
    pthread_t reader = start(read_letters, nullptr);
    REPEAT(HOT)
        CHECK(write_letter(ends[1]) == 1);
    CHECK(pthread_join(reader, nullptr) == 0);
    expect_between("read", HOT, HOT + 4);
    expect_recorded(HOT - 1);
}
