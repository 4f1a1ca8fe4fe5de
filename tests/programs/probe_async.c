// Asynchronous input and output.
// build: tests/differential/build
// older32: io_pgetevents\(
#include "tests/programs/probe.h"

static void *block(long operation, long file, long buffer, long size, long flags) {
    return QUADS(0, 0, (uint64_t)file << 32 | operation, buffer, size, -1, 0,
                 (uint64_t)file << 32 | flags);
}

static void contexts(long file) {
    BOTH(io_setup, 1, LONGS(BIG));
    EACH(operation, 0, 9) {
        FAKE(1, io_submit, 1, 1, LONGS(block(operation, file, WORD(LONGS("abc", 3)), 1, 0)));
    }
    EACH_OF(flags, 1, 2, 4, 0xffff)
        FAKE(1, io_submit, 1, 1, LONGS(block(0x4001 << 16 | 2, file, 0, 0, flags)));
    FAKE(1, io_submit, 1, 4, LONGS(NULL, BAD, pattern(64), with(pattern(64), 16, 2, 0)));
    FAKE(1, io_submit, 1, 2, at_edge(LONGS(zeros(64)), sizeof(long)));
    FAKE(0, io_submit, 1, 0, zeros(8));
    FAKE(0, io_submit, 1, -1, zeros(8));
    FAKE(0, io_submit, 1, 33, zeros(33 * sizeof(long)));
    BOTH(io_cancel, 1, block(1, file, WORD("abc"), 3, 1), pattern(32));
    FAKE(0, io_cancel, 1, pattern(64), zeros(32));
    EACH_OF(result, 2, -EINVAL) {
        FAKE(result, io_getevents, 1, 1, 3, pattern(96), LONGS(1, 2));
        FAKE(result, io_pgetevents, 1, 1, 3, zeros(96), LONGS(1, 2), LONGS(QUADS(2), 8));
        FAKE(result, io_pgetevents_time64, 1, 1, 3, zeros(96), QUADS(1, 2), NULL);
    }
}

static void rings(long file) {
    EACH_OF(result, file, -EINVAL)
        FAKE(result, io_uring_setup, 8, pattern(120));
    FAKE(file, io_uring_setup, 8, zeros(120));
    FAKE(file, io_uring_setup, 8, ones(120));
    FAKE(file, io_uring_setup, 8, with(with(zeros(120), 8, 4, 0x20), 24, 4, file));
    CALL(io_uring_enter, -1, 1, 2, 1, QUADS(2), 8);
    FAKE(1, io_uring_enter, file, 1, 2, 8, QUADS(WORD(QUADS(2)), 8, WORD(QUADS(1, 2))), 24);
    FAKE(1, io_uring_enter, file, 1, 2, 16, NULL, 8);
    EACH(operation, 0, 30) {
        if (operation == 8 || operation == 19)
            continue;
        FAKE(0, io_uring_register, file, operation, pattern(128), 1);
        FAKE(0, io_uring_register, file, operation, zeros(128), 1);
        FAKE(0, io_uring_register, file, operation, zeros(128), 0);
    }
    EACH(operation, 31, 38)
        FAKE(-EINVAL, io_uring_register, file, operation, NULL, 1);
    void *slots = INTS(file, -1, -2), *buffers = LONGS("abc", 3, NULL, 0, BAD, 1);
    FAKE(0, io_uring_register, file, 0, buffers, 3);
    FAKE(0, io_uring_register, file, 2, slots, 3);
    FAKE(0, io_uring_register, file, 6, QUADS(1, WORD(slots)), 3);
    EACH_OF(kind, 13, 15) {
        long data = WORD(kind == 13 ? slots : buffers), tags = WORD(QUADS(1, 2, 3));
        FAKE(0, io_uring_register, file, kind, QUADS(3 | 1ULL << 32, 0, data, tags, 1), 40);
        FAKE(0, io_uring_register, file, kind + 1, QUADS(1, data, tags, 3), 32);
    }
    uint64_t *answer = with(zeros(16 + 70 * 8), 0, 2, 70 << 8 | 69), *probed = zeros(16 + 256 * 8);
    EACH(i, 0, 69)
        answer[2 + i] = (i & 1) << 16 | i;
    FAKE(0, io_uring_register, file, 8, probed, 256);
    fake_writes(probed, answer, 16 + 70 * 8);
    FAKE(0, io_uring_register, file, 11, QUADS(2 << 16, 0, 2 << 16 | 1, 0, 0xff0002, 0, 3, 0), 4);
    BOTH(io_uring_register, file, 19, INTS(1, 2), 2);
    FAKE(0, io_uring_register, file, 24, ones(64), 1);
    FAKE(0, io_uring_register, file, 30, ones(32), 1);
    FAKE(0, io_uring_register, file, 1U << 31 | 1, NULL, 0);
}

static void probe(void) {
    long file = SETUP(open, "file", O_RDWR | O_CREAT, 0600);
    contexts(file);
    rings(file);
    EXTREMES(NR_io_setup, NR_io_destroy, NR_io_submit, NR_io_cancel, NR_io_getevents,
             NR_io_pgetevents, NR_io_uring_setup, NR_io_uring_enter, NR_io_uring_register);
}
