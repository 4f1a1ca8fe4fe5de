// Usage: static_reader FILE. Counts the file's lines, reading a byte at a time, with static musl.
// build: musl-gcc $FLAGS -static $SRC -o $OUT
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    long lines = 0;
    int fd = open(argv[1], O_RDONLY);
    for (char byte; read(fd, &byte, 1) == 1;)
        lines += byte == '\n';
    printf("%ld\n", lines);
    return close(fd) != 0;
}
