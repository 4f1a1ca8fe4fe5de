// Calls getppid from the kind of stack that its first argument names.
#include <alloca.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FRAME static __attribute__((noipa))

static volatile int sink;
static char **operands;

FRAME void leaf(void) {
    sink = getppid(); // line: leaf
}

static inline __attribute__((always_inline)) void folded(void) {
    leaf(); // line: folded
}

FRAME void plain(void) {
    folded(); // line: plain
    sink++;
}

FRAME void variable(void) {
    volatile char *room = alloca(100 + (size_t)sink % 8);
    room[0] = 0;
    leaf();
    sink += room[0];
}

FRAME int compare(const void *a, const void *b) {
    leaf();
    return *(const int *)a - *(const int *)b;
}

FRAME void callback(void) {
    int numbers[] = {2, 1};
    qsort(numbers, 2, sizeof *numbers, compare);
}

FRAME void handler(int number) {
    leaf();
    _exit(0);
}

FRAME void trap(void) {
    __builtin_trap();
}

FRAME void interrupted(void) {
    static char other_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, nullptr);
    sigaction(SIGILL, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, nullptr);
    trap();
    sink++;
}

FRAME void null_call(void) {
    static void (*volatile nothing)(void);
    signal(SIGSEGV, handler);
    nothing(); // NOLINT(clang-analyzer-core.CallAndMessage)
    sink++;
}

FRAME void *worker(void *argument) {
    leaf();
    return argument;
}

FRAME void thread(void) {
    pthread_t other;
    pthread_create(&other, nullptr, worker, nullptr);
    pthread_join(other, nullptr);
}

FRAME void descend(int depth) {
    depth ? descend(depth - 1) : leaf();
    sink++;
}

FRAME void deep(void) {
    descend(1000);
}

FRAME void jit(void) {
    // push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret
    static const unsigned char code[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3};
    void *page = mmap(nullptr, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ((void (*)(void (*)(void)))memcpy(page, code, sizeof code))(leaf);
    sink++;
}

// Loads each library in turn, most likely at the same address, and calls through it. "!COMMAND"
// runs while the library before it is loaded, and "+COMMAND" while none is.
FRAME void plugins(void) {
    for (char **at = operands; *at; at++) {
        if (**at == '+') {
            sink = system(*at + 1); // NOLINT(bugprone-command-processor)
            continue;
        }
        void *library = dlopen(*at, RTLD_NOW);
        if (at[1] && at[1][0] == '!')
            sink = system(*++at + 1); // NOLINT(bugprone-command-processor)
        (*(void (**)(void (*)(void)))dlsym(library, "entry"))(leaf);
        dlclose(library);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } shapes[] = {{"plain", plain}, {"variable", variable},   {"callback", callback},
                  {"deep", deep},   {"null_call", null_call}, {"interrupted", interrupted},
                  {"jit", jit},     {"plugins", plugins},     {"thread", thread}};
    operands = argv + 2;
    for (size_t i = 0; argc > 1 && i < sizeof shapes / sizeof *shapes; i++)
        if (strcmp(argv[1], shapes[i].name) == 0)
            shapes[i].run();
    return 0;
}
