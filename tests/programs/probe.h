// What the differential probes are written in. tests/differential/README.md explains it.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Each probe defines this.
static void probe(void);

#ifdef __i386__
#define BY_ABI(in_64, in_32) in_32
#else
#define BY_ABI(in_64, in_32) in_64
#endif

enum {
    NONE = -1,
#define NUMBERS(name, in_64, in_32) NR_##name = BY_ABI(in_64, in_32),
#include "syscalls/arch/x86_64/numbers.def"
#undef NUMBERS
};

// Arguments.

enum { PAGE = 4096, ARENA = 0x10000000, EDGES = 0x20000000, AREA_SIZE = 0x4000000 };

#define BAD 0xdead0000UL
// With garbage in the high half of the register, where there is one.
#define HIGH(value) ((long)(0xbadc0ded00000000 | (uint32_t)(value)))
// Fills a register, and is negative in any width.
#define BIG ((long)0xfedcba98f6e5d4c3)
// A 64-bit argument, which takes two registers on i386.
#define WIDE(value) BY_ABI((value), HALVES(value))
#define HALVES(value) (uint32_t)(value), (uint32_t)((uint64_t)(value) >> 32)

static inline void *zeros(size_t size) {
    static size_t used;
    void *start = (char *)ARENA + used;
    used += (size + 31) & ~15UL;
    return start;
}

static inline void *copy(const void *bytes, size_t size) {
    return memcpy(zeros(size), bytes, size);
}

static inline void *ones(size_t size) {
    return memset(zeros(size), 0xff, size);
}

// No two neighbours are alike and every top bit is set, which shows offsets, widths and signs.
static inline void *pattern(size_t size) {
    unsigned char *bytes = zeros(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(0x80 + i % 127);
    return bytes;
}

static inline void *text(const char *string) {
    return copy(string, strlen(string) + 1);
}

// Overwrites `size` bytes of an object, and returns the object.
static inline void *with(void *object, size_t offset, size_t size, uint64_t value) {
    memcpy((char *)object + offset, &value, size);
    return object;
}

static inline long word_of_string(const char *string) {
    return (long)((uintptr_t)string - ARENA < 2 * EDGES - ARENA ? string : text(string));
}

// A string literal moves to the arena, so that its address does not depend on the compiler.
#define WORD(value)                                                                                \
    _Generic((value), char *: word_of_string((const char *)(long)(value)), default: (long)(value))
#define WORDS_1(a) WORD(a)
#define WORDS_2(a, ...) WORD(a), WORDS_1(__VA_ARGS__)
#define WORDS_3(a, ...) WORD(a), WORDS_2(__VA_ARGS__)
#define WORDS_4(a, ...) WORD(a), WORDS_3(__VA_ARGS__)
#define WORDS_5(a, ...) WORD(a), WORDS_4(__VA_ARGS__)
#define WORDS_6(a, ...) WORD(a), WORDS_5(__VA_ARGS__)
#define WORDS_7(a, ...) WORD(a), WORDS_6(__VA_ARGS__)
#define WORDS_8(a, ...) WORD(a), WORDS_7(__VA_ARGS__)
#define NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define WORDS(...)                                                                                 \
    NINTH(__VA_ARGS__, WORDS_8, WORDS_7, WORDS_6, WORDS_5, WORDS_4, WORDS_3, WORDS_2, WORDS_1, )   \
    (__VA_ARGS__)

#define DATA(type, ...) copy(&(type){__VA_ARGS__}, sizeof((type){__VA_ARGS__}))
#define ARRAY(type, ...) copy((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define BYTES(literal) copy(literal, sizeof(literal) - 1)
#define INTS(...) ARRAY(uint32_t, __VA_ARGS__)
#define QUADS(...) ARRAY(uint64_t, __VA_ARGS__)
#define LONGS(...) ARRAY(long, WORDS(__VA_ARGS__))

#define EACH(name, first, last) for (long name = (first); name <= (last); name++)
#define EACH_OF(name, ...)                                                                         \
    for (long name##_all[] = {WORDS(__VA_ARGS__)}, name##_at = 0, name;                            \
         name##_at < (long)(sizeof name##_all / sizeof(long)) &&                                   \
         (name = name##_all[name##_at], 1);                                                        \
         name##_at++)

// Calls.

struct request {
    long number;
    long args[6];
};

// Only what lies between these two marks is compared.
enum { MARK_SHOW = -7001, MARK_HIDE = -7002 };

static inline long make_call(const struct request *call) {
    const long *args = call->args;
    if (call->number == NONE)
        return -ENOSYS;
    long result = syscall(call->number, args[0], args[1], args[2], args[3], args[4], args[5]);
    return result == -1 ? -errno : result;
}

static inline void show(void) {
    syscall(NR_close, MARK_SHOW);
}

static inline void hide(void) {
    syscall(NR_close, MARK_HIDE);
}

static inline long require(long result, const char *what) {
    if (result < 0 && result > -PAGE) {
        fprintf(stderr, "probe: %s: %s\n", what, strerror(errno));
        _exit(1);
    }
    return result;
}

static inline long make_hidden_call(const struct request *call, const char *name) {
    hide();
    long result = require(make_call(call), name);
    show();
    return result;
}

static struct fake {
    struct request call;
    long result;
    void *target;
    const void *source;
    size_t size;
} fakes[16384];
static size_t fake_count;

static inline void add_fake(long result, const struct request *call) {
    if (fake_count == sizeof fakes / sizeof *fakes)
        abort();
    fakes[fake_count++] = (struct fake){.call = *call, .result = result};
}

// The last FAKE writes these bytes while it runs.
static inline void fake_writes(void *target, const void *source, size_t size) {
    struct fake *fake = &fakes[fake_count - 1];
    fake->target = target;
    fake->source = source;
    fake->size = size;
}

#define REQUEST(number, ...) (&(struct request){number, {__VA_OPT__(WORDS(__VA_ARGS__))}})
#define CALL(name, ...) make_call(REQUEST(NR_##name, __VA_ARGS__))
#define SETUP(name, ...) make_hidden_call(REQUEST(NR_##name, __VA_ARGS__), #name)
#define FAKE(result, name, ...) add_fake(result, REQUEST(NR_##name, __VA_ARGS__))

// Fakes the call twice: it succeeds with 0, and it fails.
#define BOTH(name, ...) (FAKE(0, name, __VA_ARGS__), FAKE(-EINVAL, name, __VA_ARGS__))

static inline void add_extremes(const long *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        EACH_OF(x, 0, -1, BIG, HIGH(0x8000000))
            add_fake(x == BIG ? 0 : -EINVAL, &(struct request){numbers[i], {x, x, x, x, x, x}});
}

// Fakes each of these calls (NR_name) with the same extreme value in every register.
#define EXTREMES(...)                                                                              \
    add_extremes((long[]){__VA_ARGS__}, sizeof((long[]){__VA_ARGS__}) / sizeof(long))

// A copy of the first `size` bytes, after which memory is unreadable.
static inline void *at_edge(const void *bytes, size_t size) {
    static size_t used;
    size_t length = (size / PAGE + 1) * PAGE;
    char *start = (char *)EDGES + used;
    used += length + PAGE;
    SETUP(mprotect, (long)start, length, PROT_READ | PROT_WRITE);
    return memcpy(start + length - size, bytes, size);
}

// A call that carries this as its sixth argument is real even while the others are faked.
enum { PASS = 0x5ca1ab1e };

static void answer_fakes(int channel) {
    int listener = -1;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    require(read(channel, &listener, sizeof listener), "read");
    for (const struct fake *fake = fakes; fake < fakes + fake_count; fake++) {
        if (fake->call.number == NONE)
            continue;
        struct seccomp_notif notice = {0};
        require(ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &notice), "receiving a call");
        if (fake->size)
            memcpy(fake->target, fake->source, fake->size);
        struct seccomp_notif_resp answer = {.id = notice.id, .val = fake->result};
        require(ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer), "answering a call");
    }
    // A call too many then fails, and does not hang.
    close(listener);
    _exit(0);
}

// A filter hands each call to a child, which answers it in the kernel's place.
static void make_fakes(void) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[5])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PASS, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)};
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    int channel[2];
    require(pipe(channel), "pipe");
    if (require(syscall(NR_clone, CLONE_FILES, 0, 0, 0, 0), "clone") == 0)
        answer_fakes(channel[0]);
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
    int listener = (int)require(
        syscall(NR_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter),
        "seccomp");
    syscall(NR_write, channel[1], &listener, sizeof listener, 0, 0, PASS);
    syscall(NR_close, MARK_SHOW, 0, 0, 0, 0, PASS);
    for (size_t i = 0; i < fake_count; i++)
        make_call(&fakes[i].call);
    syscall(NR_close, MARK_HIDE, 0, 0, 0, 0, PASS);
    syscall(NR_wait4, -1, 0, __WALL, 0, 0, PASS);
    syscall(NR_exit_group, 0, 0, 0, 0, 0, PASS);
}

// With `idle` it makes none of the probe's calls, and with `real` none of the fakes.
int main(int argc, char **argv) {
    enum { CALLS_TO_HEAT = 400 };
    const char *part = argc > 1 ? argv[1] : "all";
    int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_NORESERVE;
    require((long)mmap((void *)ARENA, AREA_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0), "mmap");
    require((long)mmap((void *)EDGES, AREA_SIZE, PROT_NONE, flags, -1, 0), "mmap");
    for (int i = 0; getenv("HEAT") && i < CALLS_TO_HEAT; i++)
        hide();
    show();
    if (strcmp(part, "idle") != 0)
        probe();
    hide();
    if (fake_count && strcmp(part, "all") == 0)
        make_fakes();
    _exit(0);
}
