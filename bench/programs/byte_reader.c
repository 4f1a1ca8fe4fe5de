// Usage: byte_reader FILE. Counts the file's lines through unbuffered stdio: a read for each byte.
#include <err.h>
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "r") : nullptr;
    if (!file || setvbuf(file, nullptr, _IONBF, 0))
        err(1, "cannot read the file");
    long lines = 0;
    for (int byte; (byte = getc(file)) != EOF;)
        lines += byte == '\n';
    printf("%ld\n", lines);
    return fclose(file);
}
