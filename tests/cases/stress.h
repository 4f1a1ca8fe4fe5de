// Checks, call sites and synchronisation shared by the cases.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOT 500 // calls that make a site hot, many times over
#define PAGE 4096
#define REPEAT(n) for (long i = 0; i < (long)(n); i++)
#define AWAIT(cond)                                                                                \
    while (!(cond))                                                                                \
    poll(nullptr, 0, 1)
#define CHECK(cond)                                                                                \
    ((cond) ? (void)0                                                                              \
            : (dprintf(2, "%s:%d: failed: %s (errno %d)\n", __FILE__, __LINE__, #cond, errno),     \
               _exit(1)))

// Defines name(a, b), a call site of its own, shaped like a libc wrapper.
#define SITE(name, nr)                                                                             \
    static __attribute__((noipa)) long name(long a, long b) {                                      \
        long r;                                                                                    \
        __asm__ volatile("mov %1, %%eax; syscall; cmp $-4096, %%rax"                               \
                         : "=&a"(r)                                                                \
                         : "i"(nr), "D"(a), "S"(b)                                                 \
                         : "rcx", "r11", "cc", "memory");                                          \
        return r;                                                                                  \
    }

static inline void expect_between(const char *name, long least, long most) {
    char line[96];
    int n = snprintf(line, sizeof line, "expect %s %ld %ld\n", name, least, most);
    CHECK(write(1, line, n) == n);
}

static inline void expect(const char *name, long count) {
    expect_between(name, count, count);
}

// On the patch engine, at least this many calls must have been made without a stop.
static inline void expect_recorded(long least) {
    expect_between("recorded", least, LONG_MAX);
}

// For a machine that lacks what the case is about. The runner believes it only of an untraced run.
[[noreturn]] static inline void skip(const char *reason) {
    dprintf(1, "skip %s\n", reason);
    _exit(0);
}

static inline void handle(int sig, void (*fn)(int), int flags) {
    struct sigaction sa;
    memset(&sa, 0, sizeof sa);
    sa.sa_handler = fn;
    sa.sa_flags = flags;
    CHECK(sigaction(sig, &sa, nullptr) == 0);
}

static inline pthread_t start(void *(*fn)(void *), void *arg) {
    pthread_t t;
    CHECK(pthread_create(&t, nullptr, fn, arg) == 0);
    return t;
}

static inline int wait_status(pid_t pid, int flags) {
    int status;
    CHECK(pid > 0 && waitpid(pid, &status, flags) == pid);
    return status;
}

static inline pid_t in_child(void (*fn)(void)) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (!child) {
        fn();
        _exit(0);
    }
    return child;
}

// The offset of a counter's file is the kernel's own count of the calls that tick() made.
static inline int new_counter(void) {
    int fd = memfd_create("counter", 0);
    CHECK(fd >= 0);
    return fd;
}

static inline long tick(int counter) {
    return lseek(counter, 1, SEEK_CUR);
}

static inline void *hot_loop(void *arg) {
    pid_t parent = getppid();
    REPEAT(HOT - 1)
        CHECK(getppid() == parent);
    return arg;
}

static inline void hot_child(void) {
    hot_loop(nullptr);
}

// Makes FAMILY_CALLS calls of getppid: here, in a new thread and in a new process.
#define FAMILY_CALLS (3 * HOT)
static inline void hot_family(void) {
    hot_loop(nullptr);
    CHECK(pthread_join(start(hot_loop, nullptr), nullptr) == 0);
    CHECK(wait_status(in_child(hot_child), 0) == 0);
}

// A case that names itself in an `// outside:` line runs first with the tracer's command as its
// arguments, prepares the surroundings and ends here.
static inline void launch(char **argv) {
    CHECK(execvp(argv[1], argv + 1) == 0);
}

static inline char *map(size_t size, int prot, int flags) {
    void *p = mmap(nullptr, size, prot, flags | MAP_ANONYMOUS, -1, 0);
    CHECK(p != MAP_FAILED);
    return (char *)p;
}

static inline char *proc_text(int tid, const char *file, char buf[256]) {
    snprintf(buf, 256, "/proc/%d/%s", tid, file);
    int fd = open(buf, O_RDONLY);
    long n = pread(fd, buf, 255, 0);
    CHECK(n > 0 && close(fd) == 0);
    buf[n] = 0;
    return buf;
}

static inline char task_state(int tid) {
    char buf[256];
    return strrchr(proc_text(tid, "stat", buf), ')')[2];
}

// True once the task sleeps inside call nr, as opposed to sitting in a ptrace stop before it.
// Yama lets a task ask this only of its own threads and descendants.
static inline int blocked(int tid, int nr) {
    char buf[256];
    return tid && proc_text(tid, "syscall", buf)[0] != 'r' && atoi(buf) == nr &&
           task_state(tid) == 'S';
}
