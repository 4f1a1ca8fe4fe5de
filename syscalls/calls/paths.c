// Names in the file system, and their owners, modes and times.
#include "base/digits.h"
#include "syscalls/decoder.h"
#include "syscalls/types.h"

#include <sys/stat.h>

const struct constant at_flag_names[] = {NAMED(AT_SYMLINK_NOFOLLOW, 0x100),
                                         NAMED(AT_REMOVEDIR, 0x200),
                                         NAMED(AT_SYMLINK_FOLLOW, 0x400),
                                         NAMED(AT_NO_AUTOMOUNT, 0x800),
                                         NAMED(AT_EMPTY_PATH, 0x1000),
                                         NAMED(AT_RECURSIVE, 0x8000),
                                         {}};
FLAGS_WITH(at_flags, 4, "AT_???", .names = at_flag_names);
static FLAGS(access_mode, 4, "?_OK", NAMED(F_OK, 0), NAMED(R_OK, 4), NAMED(W_OK, 2),
             NAMED(X_OK, 1));
static FLAGS(access_flags, 4, "AT_???", NAMED(AT_SYMLINK_NOFOLLOW, 0x100), NAMED(AT_EACCESS, 0x200),
             NAMED(AT_EMPTY_PATH, 0x1000));
FLAGS(link_flags, 4, "AT_???", NAMED(AT_SYMLINK_NOFOLLOW, 0x100), NAMED(AT_EMPTY_PATH, 0x1000));
static FLAGS(rename_flags, 4, "RENAME_???", NAMED(RENAME_NOREPLACE, 0x1),
             NAMED(RENAME_EXCHANGE, 0x2), NAMED(RENAME_WHITEOUT, 0x4));

static void emit_microsecond_date(struct decoder *decoder, int64_t seconds, uint64_t fraction) {
    enum { MICROSECONDS = 1000000 };
    if (!fraction || fraction >= MICROSECONDS || seconds != (int32_t)seconds) {
        emit_date_comment(decoder, seconds, fraction < MICROSECONDS ? 0 : NS_PER_S);
        return;
    }
    emit_mark(decoder, VALUE_COMMENT);
    emit(decoder, &(struct value){.kind = VALUE_DATE,
                                  .number = (uint64_t)seconds,
                                  .length = (uint32_t)fraction,
                                  .digits = 6});
    emit_mark(decoder, VALUE_END);
}

// -X puts the whole struct where a constant's number would stand.
static void decode_special_time(struct decoder *decoder, int64_t seconds, uint64_t which) {
    char text[sizeof "{tv_sec=-, tv_nsec=}" + 2 * (size_t)DIGITS_ROOM];
    char *at = stpcpy(text, seconds < 0 ? "{tv_sec=-" : "{tv_sec=");
    at = put_decimal(at, seconds < 0 ? -(uint64_t)seconds : (uint64_t)seconds);
    at = put_decimal(stpcpy(at, ", tv_nsec="), which);
    stpcpy(at, "}");
    struct value raw = {.kind = VALUE_SYNTAX, .number = which, .text = text};
    emit(decoder, &(struct value){.kind = VALUE_SYMBOLIC, .raw = &raw});
    emit_syntax(decoder, which == UTIME_NOW ? "UTIME_NOW" : "UTIME_OMIT");
    emit_mark(decoder, VALUE_END);
}

static void decode_file_time(struct decoder *decoder, const struct type *type, struct bytes time) {
    size_t half = time.size / 2;
    int64_t seconds =
        half == sizeof(int32_t) ? (int32_t)load(time.data, half) : (int64_t)load(time.data, half);
    uint64_t fraction = load(time.data + half, half);
    if (type == &type_timeval) {
        decode_object(decoder, type, time.data);
        emit_microsecond_date(decoder, seconds, fraction);
    } else if (fraction == UTIME_NOW || fraction == UTIME_OMIT) {
        decode_special_time(decoder, seconds, fraction);
    } else {
        decode_object(decoder, type, time.data);
        emit_date_comment(decoder, seconds, fraction);
    }
}

// Defines type_NAME: the times of access and of modification.
#define FILE_TIMES(name, time, ...)                                                                \
    static void decode_##name(struct decoder *decoder, struct bytes times) {                       \
        times.size /= 2;                                                                           \
        emit_mark(decoder, VALUE_ARRAY);                                                           \
        for (int i = 0; i < 2; i++, times.data += times.size)                                      \
            decode_file_time(decoder, &type_##time, times);                                        \
        emit_mark(decoder, VALUE_END);                                                             \
    }                                                                                              \
    static TYPE(name, .kind = TYPE_RECORD, .contents = decode_##name, .size = __VA_ARGS__)
FILE_TIMES(timespecs, timespec, SIZES(32, 16));
FILE_TIMES(timespecs64, timespec64, 32);
FILE_TIMES(timevals, timeval, SIZES(32, 16));
static STRUCT(utimbuf, SIZES(16, 8), MEMBER(actime, time, 0),
              MEMBER(modtime, time, 8, .offset32 = 4));

// The mode is the argument before the device.
static bool makes_device(const struct decoder *decoder) {
    uint64_t mode = argument(decoder, decoder->arguments->index - 1U);
    return S_ISCHR(mode) || S_ISBLK(mode);
}

#define LOOKUP_ERRORS FAILS(ENOENT, EACCES, EIO)
#define CREATE_ERRORS FAILS(EACCES, EEXIST, ENOSPC, EROFS, EIO)
#define CHANGE_ERRORS FAILS(EPERM, ENOENT, EROFS, EIO)
#define REMOVE_ERRORS FAILS(EACCES, ENOENT, EBUSY, EROFS, EIO)
#define RENAME_ERRORS FAILS(EACCES, EXDEV, ENOSPC, EROFS, EIO)

#define TWO_PATHS_AT                                                                               \
    ARG(olddirfd, dirfd), IN(oldpath, path), ARG(newdirfd, dirfd), IN(newpath, path)
#define NODE_ARGS ARG(mode, file_mode), ARG(dev, device32, .when = makes_device)

SYSCALL(access, CLASS_FILE, LOOKUP_ERRORS, ARGS(IN(pathname, path), ARG(mode, access_mode)));
SYSCALL(faccessat, CLASS_FILE | CLASS_DESC, LOOKUP_ERRORS, ARGS(PATH_AT, ARG(mode, access_mode)));
SYSCALL(faccessat2, CLASS_FILE | CLASS_DESC, LOOKUP_ERRORS,
        ARGS(PATH_AT, ARG(mode, access_mode), ARG(flags, access_flags)));
SYSCALL(readlink, CLASS_FILE, LOOKUP_ERRORS,
        ARGS(IN(pathname, path), OUT(buf, buffer, BY_RESULT(2)), ARG(bufsiz, ulong)));
SYSCALL(readlinkat, CLASS_FILE | CLASS_DESC, LOOKUP_ERRORS,
        ARGS(PATH_AT, OUT(buf, buffer, BY_RESULT(3)), ARG(bufsiz, ulong)));

SYSCALL(getcwd, CLASS_FILE, FAILS(ENOENT, EACCES), ARGS(OUT(buf, long_string), ARG(size, ulong)));
SYSCALL(chdir, CLASS_FILE, LOOKUP_ERRORS, ARGS(IN(path, path)));
SYSCALL(fchdir, CLASS_DESC, FAILS(EACCES), ARGS(ARG(fd, fd)));
SYSCALL(chroot, CLASS_FILE, FAILS(EPERM, ENOENT, EACCES), LIKE(chdir));

SYSCALL(mkdir, CLASS_FILE, CREATE_ERRORS, LIKE(chmod));
SYSCALL(mkdirat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS, LIKE(fchmodat));
SYSCALL(mknod, CLASS_FILE, CREATE_ERRORS, ARGS(IN(pathname, path), NODE_ARGS));
SYSCALL(mknodat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS, ARGS(PATH_AT, NODE_ARGS));
SYSCALL(link, CLASS_FILE, CREATE_ERRORS, LIKE(rename));
SYSCALL(linkat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS, ARGS(TWO_PATHS_AT, ARG(flags, at_flags)));
SYSCALL(symlink, CLASS_FILE, CREATE_ERRORS, ARGS(IN(oldpath, long_string), IN(newpath, path)));
SYSCALL(symlinkat, CLASS_FILE | CLASS_DESC, CREATE_ERRORS,
        ARGS(IN(target, long_string), ARG(newdirfd, dirfd), IN(linkpath, path)));
SYSCALL(rename, CLASS_FILE, RENAME_ERRORS, ARGS(IN(oldpath, path), IN(newpath, path)));
SYSCALL(renameat, CLASS_FILE | CLASS_DESC, RENAME_ERRORS, ARGS(TWO_PATHS_AT));
SYSCALL(renameat2, CLASS_FILE | CLASS_DESC, RENAME_ERRORS,
        ARGS(TWO_PATHS_AT, ARG(flags, rename_flags)));
SYSCALL(rmdir, CLASS_FILE, REMOVE_ERRORS, LIKE(chdir));
SYSCALL(unlink, CLASS_FILE, REMOVE_ERRORS, LIKE(chdir));
SYSCALL(unlinkat, CLASS_FILE | CLASS_DESC, REMOVE_ERRORS, ARGS(PATH_AT, ARG(flags, at_flags)));

SYSCALL(truncate, CLASS_FILE, CHANGE_ERRORS, ARGS(IN(path, path), ARG(length, ulong)));
SYSCALL(truncate64, CLASS_FILE, CHANGE_ERRORS, ARGS(IN(path, path), ARG(length, uint64)));
SYSCALL(umask, 0, RETURNS(permissions), ARGS(ARG(mask, permissions)));
SYSCALL(chmod, CLASS_FILE, CHANGE_ERRORS, ARGS(IN(pathname, path), ARG(mode, permissions)));
SYSCALL(fchmod, CLASS_DESC, FAILS(EPERM, EROFS, EIO), ARGS(ARG(fd, fd), ARG(mode, permissions)));
SYSCALL(fchmodat, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS, ARGS(PATH_AT, ARG(mode, permissions)));
SYSCALL(fchmodat2, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS,
        ARGS(PATH_AT, ARG(mode, permissions), ARG(flags, link_flags)));
SYSCALL(chown, CLASS_FILE, CHANGE_ERRORS,
        ARGS(IN(pathname, path), ARG(owner, uid16), ARG(group, uid16)));
SYSCALL(chown32, CLASS_FILE, CHANGE_ERRORS,
        ARGS(IN(pathname, path), ARG(owner, uid), ARG(group, uid)));
SYSCALL(lchown, CLASS_FILE, CHANGE_ERRORS, LIKE(chown));
SYSCALL(lchown32, CLASS_FILE, CHANGE_ERRORS, LIKE(chown32));
SYSCALL(fchown, CLASS_DESC, FAILS(EPERM, EROFS, EIO),
        ARGS(ARG(fd, fd), ARG(owner, uid16), ARG(group, uid16)));
SYSCALL(fchown32, CLASS_DESC, FAILS(EPERM, EROFS, EIO),
        ARGS(ARG(fd, fd), ARG(owner, uid), ARG(group, uid)));
SYSCALL(fchownat, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS,
        ARGS(PATH_AT, ARG(owner, uid), ARG(group, uid), ARG(flags, at_flags)));
SYSCALL(utimensat, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS,
        ARGS(PATH_AT, IN(times, timespecs), ARG(flags, at_flags)));
SYSCALL(utimensat_time64, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS,
        ARGS(PATH_AT, IN(times, timespecs64), ARG(flags, at_flags)));
SYSCALL(futimesat, CLASS_FILE | CLASS_DESC, CHANGE_ERRORS, ARGS(PATH_AT, IN(times, timevals)));
SYSCALL(utimes, CLASS_FILE, CHANGE_ERRORS, ARGS(IN(pathname, path), IN(times, timevals)));
SYSCALL(utime, CLASS_FILE, CHANGE_ERRORS, ARGS(IN(filename, path), IN(times, utimbuf)));
SYSCALL(uselib, CLASS_FILE, LIKE(chdir));
