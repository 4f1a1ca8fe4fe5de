// Takes the steps that its arguments name, in order, so that a test knows the exact trace.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void *exec_true(void *unused) {
    usleep(50000);
    execl("/bin/true", "true", nullptr);
    return unused;
}

static void *block(void *unused) {
    pause();
    return unused;
}

static void start_thread(void *(*run)(void *)) {
    pthread_t thread;
    if (pthread_create(&thread, nullptr, run, nullptr) != 0)
        abort();
}

// Prints the position and error of each call that fails.
static void count_failures(long count) {
    for (long i = 1; i <= count; i++)
        if (syscall(SYS_getppid) < 0)
            printf("%ld:%d ", i, errno);
    fflush(stdout);
}

static void take_step(const char *step) {
    const char *colon = strchr(step, ':');
    const char *value = colon ? colon + 1 : "";
    long number = strtol(value, nullptr, 10);
    if (strstr(step, "getppid:") == step) {
        count_failures(number);
    } else if (strstr(step, "chdir:") == step) {
        syscall(SYS_chdir, value);
    } else if (strstr(step, "sync:") == step) {
        int fd = open(value, O_WRONLY | O_CREAT, 0666);
        fsync(fd);
        close(fd);
    } else if (strstr(step, "sleep:") == step) {
        usleep((useconds_t)number * 1000);
    } else if (strstr(step, "number:") == step) {
        syscall(number, 1L, 2L, 3L, 4L, 5L, 6L);
    } else if (strstr(step, "raise:") == step) {
        kill(getpid(), (int)number);
    } else if (strcmp(step, "int80") == 0) {
        long getpid_32 = 20;
        __asm__ volatile("int $0x80" : "+a"(getpid_32) : : "r8", "r9", "r10", "r11");
    } else if (strcmp(step, "fork") == 0) { // the child takes the remaining steps first
        if (fork() > 0)
            wait(nullptr);
    } else if (strcmp(step, "thread") == 0) {
        start_thread(block);
    } else if (strcmp(step, "thread-exec") == 0) {
        start_thread(exec_true);
    } else if (strcmp(step, "pause") == 0) {
        pause();
    } else {
        abort();
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    return 0;
}
