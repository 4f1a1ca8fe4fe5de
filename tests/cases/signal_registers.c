// Wherever a signal falls in a hot call, its handler sees the registers of the original site, and
// what it changes in them is kept.
#include "storm.h"

enum { SIGNALS = 1000, MARK = 0x5100 };
enum { PADDING_START = 4, PADDING_END = 20 }; // from `unmarked`
extern char __executable_start[], etext[], marked[], entered[], returned[], unmarked[];
long probe(void); // returns how often a handler added to r8
static long calls, added, found;
pid_t result;

__asm__(".pushsection .text\n"
        ".p2align 6; .type probe, @function\n"
        "probe: .cfi_startproc\n"
        "  mov $0x5100, %edi; mov $0x5101, %esi; mov $0x5102, %edx\n"
        "  mov $0x5103, %r10d; mov $0x5104, %r9d; xor %r8d, %r8d; stc\n"
        "marked: mov $110, %eax\n" // getppid
        "entered: syscall\n"
        "returned: mov %eax, result(%rip)\n"
        "unmarked: mov %r8, %rax; ret\n"
        ".cfi_endproc; .size probe, . - probe; .p2align 6\n"
        ".popsection\n");

static pid_t parent;
static volatile bool probing;

static void on_timer(int sig, siginfo_t *info, void *context) {
    static const int marks[] = {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R9};
    greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;
    char *pc = (char *)regs[REG_RIP];
    storm_seen++;
    if (!probing)
        return;
    CHECK(pc >= __executable_start && pc < etext);
    CHECK(pc < unmarked + PADDING_START || pc >= unmarked + PADDING_END);
    if (pc < marked || pc > unmarked)
        return;
    CHECK(pc == marked || pc == entered || pc == returned || pc == unmarked);
    REPEAT(5)
        CHECK(regs[marks[i]] == MARK + i);
    CHECK(regs[REG_EFL] & 1);
    CHECK(pc != entered || regs[REG_RAX] == SYS_getppid);
    CHECK(pc != returned || (regs[REG_RAX] == parent && regs[REG_RCX] == (greg_t)returned));
    regs[REG_R8]++;
    added++;
}

static void call(void) {
    probing = true;
    found += probe();
    probing = false;
    CHECK(result == parent);
    calls++;
}

int main(void) {
    struct sigaction sa = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO};
    parent = getppid();
    REPEAT(HOT)
        call();
    CHECK(sigaction(SIGALRM, &sa, nullptr) == 0);
    storm_create();
    for (long round = 0; round < SIGNALS || !added; round++)
        storm_round(call);
    CHECK(found == added);
    expect("getppid", 1 + calls);
    expect_recorded(HOT / 2);
}
