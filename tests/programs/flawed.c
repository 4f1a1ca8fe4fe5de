// Usage: flawed MODE. Writes the file "out", and mishandles the failure that MODE names.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *mode;

static bool is(const char *name) {
    return strcmp(mode, name) == 0;
}

static void check(bool good, const char *what) {
    if (good)
        return;
    perror(what);
    exit(1);
}

__attribute__((noinline)) static int count_input(void) {
    FILE *input = fopen("in.txt", "r"); // crash: unchecked
    check(input || is("crash"), "in.txt");
    int first = fgetc(input);
    check(!ferror(input), "in.txt");
    fclose(input);
    return first;
}

__attribute__((noinline)) static void save(int file, const char *text) {
    while (*text) {
        ssize_t written = write(file, text, strlen(text));
        if (written < 0 && is("hang"))
            continue;
        if (written < 0 && is("stall"))
            pause();
        if (written < 0 && is("slow"))
            sleep(3);
        check(written >= 0, "out");
        text += written;
    }
}

static void on_signal(int number) {
    (void)number;
}

// Reads from a pipe, and takes any failure for its end.
static void relay(int flags) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = flags}, nullptr);
    int ends[2];
    char byte = '?';
    check(pipe(ends) == 0 && write(ends[1], "x", 1) == 1, "pipe");
    (void)!read(ends[0], &byte, 1);
    check(write(STDOUT_FILENO, &byte, 1) == 1, "stdout");
}

int main(int argc, char **argv) {
    mode = argc > 1 ? argv[1] : "";
    if (is("eintr") || is("restart")) {
        relay(is("restart") ? SA_RESTART : 0);
        return 0;
    }
    if (is("memory")) {
        volatile char *block = malloc(1 << 24);
        block[0] = 1;
        free((char *)block);
        return 0;
    }
    count_input();
    int file = open("out", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    check(file >= 0, "out");
    save(file, "some text\n");
    check(fsync(file) == 0 || is("fsync"), "out");
    close(dup(file)); // not the last descriptor, so it cannot fail
    check(close(file) == 0, "out");
    return 0;
}
