// Reads a file byte by byte, through a C library that is part of the program.
// build: gcc $FLAGS -static "$SRC" -o "$OUT"
#include <stdio.h>

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : nullptr;
    if (!file)
        return 1;
    setvbuf(file, nullptr, _IONBF, 0);
    while (fgetc(file) != EOF) // byte-by-byte
        ;
    return 0;
}
