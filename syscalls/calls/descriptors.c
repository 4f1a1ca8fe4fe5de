// Opening, copying and closing descriptors.
#include "syscalls/calls/layouts.h"
#include "syscalls/calls/spelling.h"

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
static FLAGS(secret_flags, 4, nullptr, NAMED(O_CLOEXEC, 0x80000));
static FLAGS(resolve_flags, 8, "RESOLVE_???", NAMED(RESOLVE_NO_XDEV, 0x1),
             NAMED(RESOLVE_NO_MAGICLINKS, 0x2), NAMED(RESOLVE_NO_SYMLINKS, 0x4),
             NAMED(RESOLVE_BENEATH, 0x8), NAMED(RESOLVE_IN_ROOT, 0x10),
             NAMED(RESOLVE_CACHED, 0x20));
static FLAGS(handle_flags, 4, "AT_???", NAMED(AT_HANDLE_MNT_ID_UNIQUE, 0x1),
             NAMED(AT_HANDLE_CONNECTABLE, 0x2), NAMED(AT_HANDLE_FID, 0x200),
             NAMED(AT_SYMLINK_FOLLOW, 0x400), NAMED(AT_EMPTY_PATH, 0x1000));
static TYPE(wide_permissions, .size = 8, .radix = RADIX_OCTAL);

static bool has_mode(const struct decoder *decoder) {
    return open_flags_create(load(decoder->record, 8)) || load(decoder->record + 8, 8);
}
static STRUCT(first_open_how, 24, MEMBER(flags, wide_open_flags, 0),
              MEMBER(mode, wide_permissions, 8, .when = has_mode),
              MEMBER(resolve, resolve_flags, 16));
GROWING(open_how, first_open_how, .plan = plan_growing);

enum { HANDLE_HEADER = 8, LARGEST_HANDLE = 128 };

static void decode_handle_body(struct decoder *decoder, uint64_t address, const char *header) {
    size_t size = load(header, sizeof(uint32_t));
    size_t shown = MIN(size, LARGEST_HANDLE);
    const char *body = fetch(decoder, address + HANDLE_HEADER, shown);
    decode_member(decoder, "handle_type", &type_int, load(header + 4, sizeof(int)));
    label(decoder, "f_handle");
    if (body)
        emit_string(decoder, body, shown,
                    VALUE_IS_BINARY | (shown < size ? VALUE_IS_TRUNCATED : 0));
    else
        emit_unreadable(decoder);
}

static void follow_handle(struct decoder *decoder, uint64_t address, uint64_t) {
    const char *given = fetch_given(decoder, address, HANDLE_HEADER);
    if (!given)
        return;
    emit_mark(decoder, VALUE_STRUCT);
    decode_member(decoder, "handle_bytes", &type_uint, load(given, sizeof(uint32_t)));
    // EOVERFLOW comes with the size that is needed.
    bool whole = !is_output(decoder) || succeeded(decoder);
    const char *header = whole || call_errno(decoder->call) == EOVERFLOW
                             ? fetch(decoder, address, HANDLE_HEADER)
                             : nullptr;
    if (header && memcmp(header, given, sizeof(uint32_t)) != 0) {
        emit_mark(decoder, VALUE_CHANGED);
        decode_object(decoder, &type_uint, header);
    }
    if (header && whole)
        decode_handle_body(decoder, address, header);
    emit_mark(decoder, VALUE_END);
}
static POINTER(handle, follow_handle, .size = HANDLE_HEADER);

#define OPEN_ERRORS FAILS(ENOENT, EACCES, EMFILE, ENOSPC, EINTR)

SYSCALL(open, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(IN(pathname, path), ARG(flags, open_flags),
             ARG(mode, permissions, .when = second_creates)));
SYSCALL(openat, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(ARG(dirfd, dirfd), IN(pathname, path), ARG(flags, open_flags),
             ARG(mode, permissions, .when = third_creates)));
SYSCALL(openat2, CLASS_FILE | CLASS_DESC, RETURNS(new_fd), OPEN_ERRORS,
        ARGS(PATH_AT, IN(how, open_how, BY_ARG(3)), ARG(size, ulong)));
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
        ARGS(IN(name, string), ARG(flags, memfd_flags)));
SYSCALL(memfd_secret, CLASS_DESC, RETURNS(new_fd), FAILS(EMFILE, ENOMEM),
        ARGS(ARG(flags, secret_flags)));
SYSCALL(name_to_handle_at, CLASS_FILE | CLASS_DESC, FAILS(EOPNOTSUPP, ENOENT),
        ARGS(PATH_AT, UPDATED(handle, handle), OUT(mount_id, int), ARG(flags, handle_flags)));
SYSCALL(open_by_handle_at, CLASS_DESC, RETURNS(new_fd), FAILS(ESTALE, EPERM, EMFILE),
        ARGS(ARG(mount_fd, fd), IN(handle, handle), ARG(flags, open_flags)));
