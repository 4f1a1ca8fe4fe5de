// Moving data through descriptors.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <sys/uio.h>

void decode_iovecs(struct decoder *decoder, uint64_t address, uint64_t count, uint64_t filled) {
    size_t size = 2 * word_size(decoder);
    bool whole = decoder->options.unabbreviated || decoder->whole_transfers;
    struct array vectors;
    if (count > UINT64_MAX / size) {
        emit_address(decoder, address);
        return;
    }
    if (!open_array(decoder, &vectors, address, size, count,
                    whole ? UIO_MAXIOV : decoder->options.string_limit))
        return;
    for (size_t i = 0; i < vectors.shown; i++) {
        uint64_t base = load_word(decoder, vectors.data, 2 * i);
        uint64_t length = load_word(decoder, vectors.data, 2 * i + 1);
        emit_mark(decoder, VALUE_STRUCT);
        label(decoder, "iov_base");
        if (decoder->phase == PHASE_EXIT && !succeeded(decoder))
            emit_address(decoder, base);
        else
            decode_pointee(decoder, &type_buffer, base, MIN(length, filled));
        if (decoder->phase == PHASE_EXIT)
            filled -= MIN(length, filled);
        decode_member(decoder, "iov_len", &type_ulong, length);
        emit_mark(decoder, VALUE_END);
    }
    close_array(decoder, &vectors);
}

uint32_t iovec_limit(const struct detail *detail) {
    if (detail->whole_transfers)
        return INT32_MAX;
    return MIN(MAX(detail->string_limit, detail->unabbreviated ? UIO_MAXIOV : 0U), INT32_MAX - 1) +
           1;
}

static void follow_iovecs(struct decoder *decoder, uint64_t address, uint64_t count) {
    decode_iovecs(decoder, address, count,
                  decoder->phase == PHASE_EXIT ? (uint64_t)decoder->call->result : UINT64_MAX);
}

static void plan_iovecs(struct capture_step *step, const struct detail *detail) {
    step->shape = CAPTURE_IOVEC;
    step->limit = iovec_limit(detail);
}

POINTER(iovecs, follow_iovecs, .plan = plan_iovecs);

STRUCT(bare_iovec, SIZES(16, 8), MEMBER(iov_base, address, 0),
       MEMBER(iov_len, ulong, 8, .offset32 = 4));

ENUM(whence, 4, "SEEK_???", NAMED(SEEK_SET, 0), NAMED(SEEK_CUR, 1), NAMED(SEEK_END, 2),
     NAMED(SEEK_DATA, 3), NAMED(SEEK_HOLE, 4));
FLAGS(transfer_flags, 4, "RWF_???", NAMED(RWF_HIPRI, 0x1), NAMED(RWF_DSYNC, 0x2),
      NAMED(RWF_SYNC, 0x4), NAMED(RWF_NOWAIT, 0x8), NAMED(RWF_APPEND, 0x10),
      NAMED(RWF_NOAPPEND, 0x20), NAMED(RWF_ATOMIC, 0x40), NAMED(RWF_DONTCACHE, 0x80),
      NAMED(RWF_NOSIGNAL, 0x100));
static FLAGS(splice_flags, 4, "SPLICE_F_???", NAMED(SPLICE_F_MOVE, 0x1),
             NAMED(SPLICE_F_NONBLOCK, 0x2), NAMED(SPLICE_F_MORE, 0x4), NAMED(SPLICE_F_GIFT, 0x8));
static FLAGS(allocation_mode, 4, "FALLOC_FL_???", NAMED(FALLOC_FL_KEEP_SIZE, 0x1),
             NAMED(FALLOC_FL_PUNCH_HOLE, 0x2), NAMED(FALLOC_FL_NO_HIDE_STALE, 0x4),
             NAMED(FALLOC_FL_COLLAPSE_RANGE, 0x8), NAMED(FALLOC_FL_ZERO_RANGE, 0x10),
             NAMED(FALLOC_FL_INSERT_RANGE, 0x20), NAMED(FALLOC_FL_UNSHARE_RANGE, 0x40),
             NAMED(FALLOC_FL_WRITE_ZEROES, 0x80));
static ENUM(file_advice, 4, "POSIX_FADV_???", NAMED(POSIX_FADV_NORMAL, 0),
            NAMED(POSIX_FADV_RANDOM, 1), NAMED(POSIX_FADV_SEQUENTIAL, 2),
            NAMED(POSIX_FADV_WILLNEED, 3), NAMED(POSIX_FADV_DONTNEED, 4),
            NAMED(POSIX_FADV_NOREUSE, 5));

static FLAGS(range_sync_flags, 4, "SYNC_FILE_RANGE_???", NAMED(SYNC_FILE_RANGE_WAIT_BEFORE, 0x1),
             NAMED(SYNC_FILE_RANGE_WRITE, 0x2), NAMED(SYNC_FILE_RANGE_WAIT_AFTER, 0x4));
static STRUCT(cache_range, 16, MEMBER(off, xint64, 0), MEMBER(len, uint64, 8));
static STRUCT(cache_status, 40, MEMBER(nr_cache, uint64, 0), MEMBER(nr_dirty, uint64, 8),
              MEMBER(nr_writeback, uint64, 16), MEMBER(nr_evicted, uint64, 24),
              MEMBER(nr_recently_evicted, uint64, 32));

// Unlike other 64-bit arguments, its high half comes first.
static void decode_seek_offset(struct decoder *decoder, uint64_t high) {
    emit_number(decoder, RADIX_SIGNED, high << 32 | (uint32_t)argument(decoder, 2));
}
static SCALAR(seek_offset, 4, decode_seek_offset);

#define READ_ERRORS FAILS(EIO, EINTR, EAGAIN)
#define WRITE_ERRORS FAILS(ENOSPC, EIO, EDQUOT, EINTR, EAGAIN, EPIPE)
#define READ_ARGS ARG(fd, fd), OUT(buf, buffer, BY_RESULT(2)), ARG(count, ulong)
#define WRITE_ARGS ARG(fd, fd), IN(buf, buffer, BY_ARG(2)), ARG(count, ulong)
#define READV_ARGS ARG(fd, fd), OUT(iov, iovecs, BY_ARG(2), .filled = always), ARG(iovcnt, ulong)
#define WRITEV_ARGS ARG(fd, fd), IN(iov, iovecs, BY_ARG(2)), ARG(iovcnt, ulong)
#define SPLICE_ARGS                                                                                \
    ARG(fd_in, fd), IN(off_in, int64), ARG(fd_out, fd), IN(off_out, int64), ARG(len, ulong)

SYSCALL(read, CLASS_DESC, READS(BUFFER), READ_ERRORS, ARGS(READ_ARGS));
SYSCALL(pread64, CLASS_DESC, READS(BUFFER), READ_ERRORS, ARGS(READ_ARGS, ARG(offset, int64)));
SYSCALL(readv, CLASS_DESC, READS(VECTOR), READ_ERRORS, ARGS(READV_ARGS));
SYSCALL(preadv, CLASS_DESC, READS(VECTOR), READ_ERRORS, ARGS(READV_ARGS, ARG(offset, int64)));
SYSCALL(preadv2, CLASS_DESC, READS(VECTOR), READ_ERRORS,
        ARGS(READV_ARGS, ARG(offset, int64), ARG(flags, transfer_flags, REGISTER(5))));
SYSCALL(write, CLASS_DESC, WRITES(BUFFER), WRITE_ERRORS, ARGS(WRITE_ARGS));
SYSCALL(pwrite64, CLASS_DESC, WRITES(BUFFER), WRITE_ERRORS, ARGS(WRITE_ARGS, ARG(offset, int64)));
SYSCALL(writev, CLASS_DESC, WRITES(VECTOR), WRITE_ERRORS, ARGS(WRITEV_ARGS));
SYSCALL(pwritev, CLASS_DESC, WRITES(VECTOR), WRITE_ERRORS, ARGS(WRITEV_ARGS, ARG(offset, int64)));
SYSCALL(pwritev2, CLASS_DESC, WRITES(VECTOR), WRITE_ERRORS,
        ARGS(WRITEV_ARGS, ARG(offset, int64), ARG(flags, transfer_flags, REGISTER(5))));

SYSCALL(sendfile, CLASS_DESC | CLASS_NETWORK, COPIES(1, 0, 3), WRITE_ERRORS,
        ARGS(ARG(out_fd, fd), ARG(in_fd, fd), UPDATED(offset, ulong), ARG(count, ulong)));
SYSCALL(sendfile64, CLASS_DESC | CLASS_NETWORK, COPIES(1, 0, 3), WRITE_ERRORS,
        ARGS(ARG(out_fd, fd), ARG(in_fd, fd), UPDATED(offset, uint64), ARG(count, ulong)));
SYSCALL(copy_file_range, CLASS_DESC, COPIES(0, 2, 4), FAILS(ENOSPC, EIO, EXDEV),
        ARGS(SPLICE_ARGS, ARG(flags, uint)));
SYSCALL(splice, CLASS_DESC, COPIES(0, 2, 4), WRITE_ERRORS,
        ARGS(SPLICE_ARGS, ARG(flags, splice_flags)));
SYSCALL(tee, CLASS_DESC, COPIES(0, 1, 2), FAILS(ENOMEM, EAGAIN),
        ARGS(ARG(fd_in, fd), ARG(fd_out, fd), ARG(len, ulong), ARG(flags, splice_flags)));

// It reads or writes, by which end of the pipe it is given, so it counts as neither.
SYSCALL(vmsplice, CLASS_DESC, FAILS(ENOMEM, EAGAIN),
        ARGS(ARG(fd, fd), IN(iov, iovecs, BY_ARG(2)), ARG(nr_segs, ulong),
             ARG(flags, splice_flags)));

SYSCALL(_llseek, CLASS_DESC, FAILS(ESPIPE),
        ARGS(ARG(fd, fd), ARG(offset, seek_offset), OUT(result, uint64, REGISTER(3)),
             ARG(whence, whence)));
SYSCALL(lseek, CLASS_DESC, FAILS(ESPIPE),
        ARGS(ARG(fd, fd), ARG(offset, long), ARG(whence, whence)));
SYSCALL(fsync, CLASS_DESC, FAILS(EIO, ENOSPC, EDQUOT), ARGS(ARG(fd, fd)));
SYSCALL(fdatasync, CLASS_DESC, FAILS(EIO, ENOSPC, EDQUOT), LIKE(fsync));
SYSCALL(syncfs, CLASS_DESC, FAILS(EIO, ENOSPC, EDQUOT), LIKE(fsync));
SYSCALL(sync, 0);
SYSCALL(ftruncate, CLASS_DESC, FAILS(EIO, EFBIG, EINTR), ARGS(ARG(fd, fd), ARG(length, ulong)));
SYSCALL(ftruncate64, CLASS_DESC, FAILS(EIO, EFBIG, EINTR), ARGS(ARG(fd, fd), ARG(length, uint64)));
SYSCALL(fallocate, CLASS_DESC, FAILS(ENOSPC, EOPNOTSUPP, EIO, EINTR),
        ARGS(ARG(fd, fd), ARG(mode, allocation_mode), ARG(offset, int64), ARG(len, int64)));
SYSCALL(fadvise64, CLASS_DESC,
        ARGS(ARG(fd, fd), ARG(offset, int64), ARG(len, ulong), ARG(advice, file_advice)));
SYSCALL(readahead, CLASS_DESC, ARGS(ARG(fd, fd), ARG(offset, int64), ARG(count, ulong)));
SYSCALL(fadvise64_64, CLASS_DESC,
        ARGS(ARG(fd, fd), ARG(offset, int64), ARG(len, int64), ARG(advice, file_advice)));
SYSCALL(sync_file_range, CLASS_DESC, FAILS(EIO, ENOSPC),
        ARGS(ARG(fd, fd), ARG(offset, int64), ARG(nbytes, int64), ARG(flags, range_sync_flags)));
SYSCALL(cachestat, CLASS_DESC,
        ARGS(ARG(fd, fd), IN(cstat_range, cache_range), OUT(cstat, cache_status),
             ARG(flags, xint)));
