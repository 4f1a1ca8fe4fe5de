// Opening and controlling descriptors, and moving data through them.
// build: tests/differential/build
// older32: fcntl(64)?\(.*l_type=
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

static void vectors(long file) {
    void *two = LONGS("abc", 3, LONG_TEXT, 40);
    void *room = LONGS(zeros(4), 4, zeros(64), 64, zeros(4), 4);
    long *many = zeros(70 * sizeof(long));
    EACH(i, 0, 33) {
        many[2 * i] = WORD("x");
        many[2 * i + 1] = 1;
    }
    CALL(writev, file, two, 2);
    CALL(writev, file, two, 0);
    CALL(writev, -1, LONGS(BAD, 3, NULL, 0), 2);
    CALL(writev, -1, at_edge(two, 3 * sizeof(long)), 2);
    EACH(count, 32, 33)
        CALL(writev, -1, many, count);
    CALL(pwritev, file, two, 2, WIDE(0));
    CALL(pwritev2, file, two, 1, HALVES(-1), 0);
    CALL(preadv, file, room, 3, WIDE(60));
    CALL(preadv2, file, room, 2, HALVES(1), HIGH(0));
    CALL(readv, file, room, 3);
    CALL(readv, -1, room, 3);
    FAKE(2, vmsplice, file, two, 2, 3);
}

static void copies(long file) {
    int *ends = zeros(8);
    CALL(pipe2, ends, O_CLOEXEC | O_NONBLOCK);
    CALL(sendfile, ends[1], file, LONGS(2), 3);
    CALL(sendfile, ends[1], file, LONGS(2), 0);
    CALL(sendfile, -1, file, LONGS(BIG), 3);
    CALL(sendfile64, ends[1], file, QUADS(2), 3);
    CALL(sendfile64, -1, file, QUADS(OFFSET), 3);
    CALL(splice, file, QUADS(1), ends[1], NULL, 2, 1);
    CALL(tee, ends[0], file, 2, 2);
    FAKE(2, copy_file_range, file, QUADS(OFFSET), file, QUADS(1), 2, 0);
    BOTH(cachestat, file, pattern(16), pattern(40), 0);
    CALL(_llseek, file, 1, 2, zeros(8), SEEK_SET);
    BOTH(_llseek, file, -1, -2, pattern(8), SEEK_END);
    EACH(i, 0, 6) {
        FAKE(BIG, lseek, file, -i, i);
        CALL(fadvise64, -1, WIDE(OFFSET), 2, i);
    }
    CALL(fadvise64_64, -1, WIDE(OFFSET), WIDE(1), 2);
    CALL(ftruncate, file, 5);
    CALL(ftruncate64, file, WIDE(OFFSET));
    CALL(fsync, file);
    CALL(fdatasync, file);
}

static void descriptors(long file) {
    CALL(open, "file", O_RDONLY, 0644);
    CALL(openat, AT_FDCWD, "new", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    CALL(openat, HIGH(AT_FDCWD), "missing", O_RDWR | O_SYNC);
    CALL(creat, "made", HIGH(0600));
    EACH(bit, 0, 31)
        FAKE(-ENOENT, open, "missing", 1UL << bit, 0644);
    FAKE(-ENOENT, open, "missing", O_TMPFILE | O_RDWR, 0);
    CALL(close, CALL(dup, file));
    CALL(dup2, file, 20);
    CALL(dup3, 0, 20, O_CLOEXEC);
    CALL(close_range, 20, 21, 0);
    CALL(pipe, zeros(8));
    CALL(pipe, BAD);
    FAKE(0, pipe, at_edge(INTS(-1), 4));
    CALL(eventfd, 1);
    CALL(eventfd2, 1, O_CLOEXEC);
    CALL(memfd_create, LONG_TEXT, 1);
    EACH(length, 249, 256)
        FAKE(-EINVAL, memfd_create, memset(zeros(300), 'm', length), 21 << 26);
    EACH_OF(size, 23, 24, 32, 64, 5000) {
        FAKE(-ENOENT, openat2, AT_FDCWD, "missing", pattern(5000), size);
        FAKE(-ENOENT, openat2, file, "missing", with(zeros(5000), 16, 8, 1), size);
    }
    FAKE(file, openat2, AT_FDCWD, "file", QUADS(O_CREAT, 0, ~0ULL), 24);
    FAKE(-EINVAL, openat2, AT_FDCWD, "file", QUADS(~0ULL, 0644, 1 << 20), 24);
    FAKE(-EINVAL, openat2, AT_FDCWD, "file", QUADS(0, 0644, 0, 0, 1), 40);
    FAKE(-EFAULT, openat2, AT_FDCWD, "file", at_edge(zeros(28), 28), 32);
    EACH_OF(size, 0, 8, 40, 200) {
        void *handle = with(pattern(208), 0, 4, size);
        BOTH(name_to_handle_at, AT_FDCWD, "file", handle, INTS(-5), 0);
        FAKE(-EPERM, open_by_handle_at, file, handle, O_RDWR);
    }
    EACH_OF(result, 0, -EOVERFLOW)
        EACH_OF(size, 2, 8) {
            void *handle = with(pattern(32), 0, 4, size);
            FAKE(result, name_to_handle_at, file, "", handle, pattern(8), size == 2);
            fake_writes(handle, INTS(4), 4);
        }
    FAKE(-EPERM, open_by_handle_at, AT_FDCWD, at_edge(INTS(8, 1, 2), 12), 0);
}

static void controls(long file) {
    void *lock = with(zeros(32), 0, 2, F_WRLCK);
    CALL(fcntl, file, F_SETLK, lock);
    CALL(fcntl, file, F_GETLK, lock);
    CALL(fcntl, file, F_DUPFD_CLOEXEC, 30);
    CALL(fcntl, 30, F_GETFD);
    CALL(fcntl64, file, F_DUPFD, 30);
    CALL(flock, file, 2 | 4);
    EACH(i, 0, 65) {
        long command = i <= 44 ? i : 1024 + i - 45;
        EACH_OF(number, NR_fcntl, NR_fcntl64) {
            add_fake(-EINVAL, REQUEST(number, file, command, -1));
            add_fake(-EINVAL, REQUEST(number, file, command, HIGH(0x8000000)));
            if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
                continue;
            add_fake(0, REQUEST(number, file, HIGH(command), pattern(32)));
            add_fake(2, REQUEST(number, file, command, 0));
            add_fake(0x7fffffff, REQUEST(number, file, command, 2));
        }
    }
    EACH(i, 0, 8) {
        FAKE(0, fcntl, file, F_SETOWN_EX, INTS(i, 1));
        FAKE(0, fcntl, file, F_SET_RW_HINT, QUADS(i));
        FAKE(0, fcntl, file, 1040, INTS(0, i));
        FAKE(0, fcntl, file, F_SETLK, with(zeros(32), 0, 4, i << 16 | i));
    }
}

static void probe(void) {
    long file = SETUP(open, "file", O_RDWR | O_CREAT, 0600);
    buffers(file);
    vectors(file);
    copies(file);
    descriptors(file);
    controls(file);
    EXTREMES(NR_read, NR_write, NR_pread64, NR_pwrite64, NR_readv, NR_writev, NR_preadv, NR_pwritev,
             NR_preadv2, NR_pwritev2, NR_sendfile, NR_sendfile64, NR_copy_file_range, NR_splice,
             NR_tee, NR_vmsplice, NR_lseek, NR__llseek, NR_fsync, NR_fdatasync, NR_syncfs, NR_sync,
             NR_sync_file_range, NR_ftruncate, NR_ftruncate64, NR_fallocate, NR_fadvise64,
             NR_fadvise64_64, NR_readahead, NR_cachestat, NR_open, NR_openat, NR_openat2, NR_creat,
             NR_close, NR_dup, NR_dup2, NR_dup3, NR_pipe, NR_pipe2, NR_eventfd, NR_eventfd2,
             NR_memfd_create, NR_memfd_secret, NR_name_to_handle_at, NR_open_by_handle_at, NR_fcntl,
             NR_fcntl64, NR_flock, NR_close_range);
}
