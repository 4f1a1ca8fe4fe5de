// Opening, copying and closing descriptors.
#include "syscalls/decoder.h"
#include "syscalls/types.h"

static bool second_creates(const struct decoder *decoder) {
    return open_flags_create(argument(decoder, 1));
}

static bool third_creates(const struct decoder *decoder) {
    return open_flags_create(argument(decoder, 2));
}

static FLAGS(close_range_flags, 4, "CLOSE_RANGE_???", NAMED(CLOSE_RANGE_UNSHARE, 0x2),
             NAMED(CLOSE_RANGE_CLOEXEC, 0x4));
static FLAGS(eventfd_flags, 4, "EFD_???", NAMED(EFD_SEMAPHORE, 0x1), NAMED(EFD_CLOEXEC, 0x80000),
             NAMED(EFD_NONBLOCK, 0x800));
static FLAGS_WITH(memfd_flags, 4, "MFD_???", .shift_name = "MFD_HUGE_SHIFT",
                  .shifted_mask = 0xfc000000,
                  NAMES(NAMED(MFD_CLOEXEC, 0x1), NAMED(MFD_ALLOW_SEALING, 0x2),
                        NAMED(MFD_HUGETLB, 0x4), NAMED(MFD_NOEXEC_SEAL, 0x8),
                        NAMED(MFD_EXEC, 0x10)));
static TYPE(memfd_name, .kind = TYPE_STRING, .size = 250);

#define OPEN_ERRORS FAILS(ENOENT, EACCES, EMFILE, ENOSPC, EINTR)

SYSCALL(open, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(IN(pathname, path), ARG(flags, open_flags),
             ARG(mode, permissions, .when = second_creates)));
SYSCALL(openat, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(ARG(dirfd, dirfd), IN(pathname, path), ARG(flags, open_flags),
             ARG(mode, permissions, .when = third_creates)));
SYSCALL(creat, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(IN(pathname, path), ARG(mode, permissions)));
SYSCALL(close, CLASS_DESC, FAILS(EIO, ENOSPC, EINTR), ARGS(ARG(fd, fd)));
SYSCALL(close_range, 0, ARGS(ARG(first, uint), ARG(last, uint), ARG(flags, close_range_flags)));
SYSCALL(dup, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE), ARGS(ARG(oldfd, fd)));
SYSCALL(dup2, CLASS_DESC, RETURNS(new_fd), FAILS(EINTR), ARGS(ARG(oldfd, fd), ARG(newfd, fd)));
SYSCALL(dup3, CLASS_DESC, RETURNS(new_fd), FAILS(EINTR),
        ARGS(ARG(oldfd, fd), ARG(newfd, fd), ARG(flags, descriptor_flags)));
SYSCALL(pipe, CLASS_DESC, FAILS(EMFILE, ENFILE), ARGS(OUT(pipefd, new_fd, .length = 2)));
SYSCALL(pipe2, CLASS_DESC, FAILS(EMFILE, ENFILE),
        ARGS(OUT(pipefd, new_fd, .length = 2), ARG(flags, descriptor_flags)));
SYSCALL(eventfd, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM), ARGS(ARG(initval, uint)));
SYSCALL(eventfd2, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(initval, uint), ARG(flags, eventfd_flags)));
SYSCALL(memfd_create, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(IN(name, memfd_name), ARG(flags, memfd_flags)));

UNDECODED(name_to_handle_at, CLASS_FILE | CLASS_DESC, 5);
UNDECODED(open_by_handle_at, CLASS_DESC, 3);
UNDECODED(openat2, CLASS_FILE | CLASS_DESC, 4);
UNDECODED(memfd_secret, CLASS_DESC, 1);
