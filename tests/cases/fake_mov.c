// Instructions that end in the bytes of `mov $N,%eax` just before a hot syscall are not mistaken
// for it.
#include "stress.h"

// Each makes call nr, stores its result and returns what the decoy computed.
// Every decoy ends in b8 6e 00 00 00, which alone would load the number of getppid.
typedef long probe(long nr, long *result);
probe prefixed, immediate, displaced, indexed;

__asm__(".macro function name; .type \\name, @function; \\name: .cfi_startproc; .endm\n"
        ".macro end_of name; .cfi_endproc; .size \\name, . - \\name; .endm\n"
        ".pushsection .text\n"
        "function prefixed\n"
        "  xor %r8d, %r8d; mov %edi, %eax\n"
        "  mov $110, %r8d\n"
        "  syscall\n"
        "  mov %rax, (%rsi); mov %r8, %rax; ret\n"
        "end_of prefixed\n"
        "function immediate\n"
        "  mov %edi, %eax\n"
        "  movabs $0x6eb8909090, %rdx\n"
        "  syscall\n"
        "  mov %rax, (%rsi); mov %rdx, %rax; ret\n"
        "end_of immediate\n"
        "function displaced\n"
        "  mov %rsp, %rdx; movl $0, -0x48(%rdx); mov %edi, %eax\n"
        "  movl $110, -0x48(%rdx)\n"
        "  syscall\n"
        "  mov %rax, (%rsi); mov -0x48(%rdx), %eax; ret\n"
        "end_of displaced\n"
        "function indexed\n"
        "  mov %edi, %eax\n"
        "  {disp32} lea 110(%rax,%rdi,4), %rdx\n"
        "  syscall\n"
        "  mov %rax, (%rsi); mov %rdx, %rax; ret\n"
        "end_of indexed\n"
        ".popsection\n");

static void run(probe *fn, long nr, long want_result, long want_decoy) {
    REPEAT(HOT) {
        long result;
        CHECK(fn(nr, &result) == want_decoy && result == want_result);
    }
}

int main(void) {
    pid_t parent = getppid(), group = getpgrp();
    run(prefixed, SYS_getpgrp, group, 110);
    run(displaced, SYS_getpgrp, group, 110);
    // Here the decoy even agrees with the number of the call.
    run(prefixed, SYS_getppid, parent, 110);
    run(immediate, SYS_getppid, parent, 0x6eb8909090);
    run(indexed, SYS_getppid, parent, 110 + 5 * SYS_getppid);
    expect("getpgrp", 1 + 2 * HOT);
    expect("getppid", 1 + 3 * HOT);
}
