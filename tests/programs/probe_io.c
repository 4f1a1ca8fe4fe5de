// Moving data through descriptors.
// build: tests/differential/build
#include "tests/programs/probe.h"

#define LONG_TEXT "0123456789abcdefghijklmnopqrstuvwxyz\n\t\1\377"
#define OFFSET 0xfedcba9876543210

static void buffers(long file) {
    CALL(write, HIGH(file), LONG_TEXT, 40);
    CALL(write, file, "a\0001\"\\", 1);
    CALL(write, file, NULL, 0);
    CALL(write, file, BAD, 0);
    CALL(write, -1, BAD, BIG);
    EACH(size, 31, 34) {
        CALL(write, -1, at_edge(LONG_TEXT, 32), size);
        CALL(write, -1, at_edge(LONG_TEXT, 33), size);
    }
    CALL(pwrite64, file, "abc", 3, WIDE(2));
    CALL(pwrite64, file, "abc", 3, WIDE(OFFSET));
    CALL(lseek, file, 0, HIGH(SEEK_SET));
    CALL(read, file, zeros(64), 8);
    CALL(read, file, BAD, 8);
    CALL(read, file, zeros(64), 64);
    CALL(read, file, NULL, 0);
    CALL(read, -1, zeros(8), BIG);
    CALL(pread64, file, zeros(8), 8, WIDE(1));
    CALL(pread64, file, zeros(8), 8, WIDE(OFFSET));
    FAKE(4, read, file, BYTES("abcd"), 4);
}

static void probe(void) {
    long file = SETUP(open, "file", O_RDWR | O_CREAT, 0600);
    buffers(file);
}
