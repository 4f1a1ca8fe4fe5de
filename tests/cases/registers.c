// A hot inline syscall preserves the flags, the red zone, MXCSR and every general and vector
// register but rax, rcx and r11.
// build: gcc $FLAGS -fno-strict-aliasing $SRC -o $OUT
#include "stress.h"

enum { FLAGS = 0xcd5 }; // CF, PF, AF, ZF, SF, DF and OF
struct state {
    unsigned long gpr[12], red_zone[16], vector[16][4], flags, mxcsr;
} in, out;
char has_avx;
long probe_constant(void), probe_variable(void);

__asm__(
    ".set GPR, 0; .set RED, 96; .set VEC, 224; .set FL, 736; .set CSR, 744\n"
    ".macro probe name, load:vararg\n"
    ".p2align 4; .type \\name, @function\n"
    "\\name:\n"
    "  .irp r, rbx,rbp,r12,r13,r14,r15; push %\\r; .endr\n"
    "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movdqu in+VEC+32*\\n(%rip), %xmm\\n; .endr\n"
    "  cmpb $0, has_avx(%rip); je 1f\n"
    "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; vmovdqu in+VEC+32*\\n(%rip), %ymm\\n; .endr\n"
    "1:ldmxcsr in+CSR(%rip)\n"
    "  push in+FL(%rip); popf\n"
    "  .set at, 0; .rept 16; mov in+RED+at(%rip), %rax; mov %rax, at-128(%rsp); .set at, at+8; "
    ".endr\n"
    "  mov $110, %ecx\n"
    "  .set at, 0; .irp r, rbx,rdx,rsi,rdi,rbp,r8,r9,r10,r12,r13,r14,r15\n"
    "    mov in+GPR+at(%rip), %\\r; .set at, at+8; .endr\n"
    "  \\load\n"
    "  syscall\n"
    "  .set at, 0; .irp r, rbx,rdx,rsi,rdi,rbp,r8,r9,r10,r12,r13,r14,r15\n"
    "    mov %\\r, out+GPR+at(%rip); .set at, at+8; .endr\n"
    "  .set at, 0; .rept 16; mov at-128(%rsp), %rcx; mov %rcx, out+RED+at(%rip); .set at, at+8; "
    ".endr\n"
    "  pushf; pop out+FL(%rip); cld\n"
    "  stmxcsr out+CSR(%rip); push $0x1f80; ldmxcsr (%rsp); pop %rcx\n"
    "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movdqu %xmm\\n, out+VEC+32*\\n(%rip); .endr\n"
    "  cmpb $0, has_avx(%rip); je 1f\n"
    "  .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; vmovdqu %ymm\\n, out+VEC+32*\\n(%rip); "
    ".endr\n"
    "  vzeroupper\n"
    "1:.irp r, r15,r14,r13,r12,rbp,rbx; pop %\\r; .endr\n"
    "  ret\n"
    ".size \\name, . - \\name\n"
    ".endm\n"
    ".pushsection .text\n"
    "probe probe_constant, mov $110, %eax\n" // getppid
    "probe probe_variable, mov %ecx, %eax\n"
    ".popsection\n");

static void run(long (*probe)(void), pid_t parent) {
    static unsigned long seed = 1;
    REPEAT(sizeof in / 8) {
        seed = seed * 6364136223846793005 + 1442695040888963407;
        ((unsigned long *)&in)[i] = seed ^ seed >> 32;
    }
    in.flags &= FLAGS;
    in.mxcsr = 0x1f80 | (in.mxcsr & 0x603f);
    memset(&out, 0, sizeof out);
    CHECK(probe() == parent);
    REPEAT(12)
        CHECK(out.gpr[i] == in.gpr[i]);
    REPEAT(16)
        CHECK(out.red_zone[i] == in.red_zone[i]);
    REPEAT(16)
        CHECK(memcmp(out.vector[i], in.vector[i], has_avx ? 32 : 16) == 0);
    CHECK((out.flags & FLAGS) == in.flags);
    CHECK(out.mxcsr == in.mxcsr);
}

int main(void) {
    pid_t parent = getppid();
    has_avx = !!__builtin_cpu_supports("avx");
    REPEAT(2 * HOT)
        run(probe_constant, parent);
    REPEAT(2 * HOT)
        run(probe_variable, parent);
    expect("getppid", 1 + 4 * HOT);
    expect_recorded(HOT);
}
